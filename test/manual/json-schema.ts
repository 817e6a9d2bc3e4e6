import { code, codes } from './markdown.ts';

/** The alternatives of a union, or else the schema itself. */
const variantsOf = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];

/** Every field at any depth, each before its own fields. The items of a list are written `list[]`. */
export function fieldsOf(schema, parent = '') {
  return variantsOf(schema).flatMap(({ items, properties = {}, required = [] }) =>
    items
      ? fieldsOf(items, `${parent}[]`)
      : Object.entries(properties).flatMap(([name, field]) => {
          const path = parent ? `${parent}.${name}` : name;
          return [
            { path, parent, name, field, isRequired: required.includes(name) },
            ...fieldsOf(field, path),
          ];
        }),
  );
}

export function typeOf(schema): string {
  const names = variantsOf(schema).map(({ enum: values, items, maxItems, type }) => {
    if (values) return codes(values);
    return items
      ? `list of ${maxItems ? `up to ${maxItems} ` : ''}${items.type ?? 'value'}s`
      : [type].flat().join(' or ');
  });
  return [...new Set(names)].join(' or ');
}

export const defaultOf = ({ field, isRequired }): string => {
  if (field.default === undefined) return isRequired ? 'required' : '';
  return code(typeof field.default === 'string' ? field.default : JSON.stringify(field.default));
};
