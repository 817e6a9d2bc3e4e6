/*
 * A loaded file gets the source text of these two in place of "kube-sexton", so that it needs no copy of the package
 * beside it. So they must use nothing from outside themselves. A definition is checked when it is loaded.
 */

/** @public */
export function defineController<Definition>(definition: Definition): Definition {
  return definition;
}

export function defineResource(definition: { readonly name: string }): (input: unknown) => object {
  const wanted = (input: unknown): object => ({ resource: definition.name, input });
  return Object.defineProperties(wanted, {
    name: { value: definition.name },
    definition: { value: definition },
  });
}
