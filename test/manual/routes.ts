import { openApiDocument } from '../../services/api/src/openapi.ts';
import { defaultOf, fieldsOf, typeOf } from './json-schema.ts';
import { bullets, code, codes, fenced, page, paragraph, sentence, table } from './markdown.ts';

const jsonOf = (body) => body?.content['application/json']?.schema;

/** The names of the fields inside each object, by the object's path. The outermost has the path ''. */
function namesByObject(schema): Map<string, string[]> {
  const names = new Map();
  for (const { parent, name } of fieldsOf(schema))
    names.set(parent, [...new Set(names.get(parent)).add(name)]);
  return names;
}

/** Objects that have the same fields share a line. */
function innerObjects(schema): string {
  const inner = [...namesByObject(schema)].filter(([path]) => path);
  return bullets(
    [...new Set(inner.map(([, names]) => codes(names)))].map((fields) => {
      const paths = inner.filter(([, names]) => codes(names) === fields).map(([path]) => path);
      return `In ${codes(paths)}: ${fields}.`;
    }),
  );
}

function requestOf({ parameters = [], requestBody }) {
  const body = jsonOf(requestBody);
  const fields = body
    ? fieldsOf(body).filter(({ parent }) => !parent)
    : parameters.map(({ name, schema, required }) => ({ name, field: schema, isRequired: required }));
  const rows = fields.map((each) => [
    code(each.name),
    typeOf(each.field),
    defaultOf(each),
    each.field.description ? sentence(each.field.description) : '',
  ]);
  return [
    table([body ? 'Body field' : 'Parameter', 'Type', 'Default', 'Notes'], rows),
    body && innerObjects(body),
  ];
}

function replyOf({ responses }) {
  const reply = jsonOf(responses[200]);
  if (!reply) return `The reply is ${codes(Object.keys(responses[200].content))}.`;
  return [paragraph(`The reply has ${codes(namesByObject(reply).get(''))}.`), innerObjects(reply)];
}

export function routesPage(): string {
  const sections = Object.entries(openApiDocument('any').paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [
      `## ${method.toUpperCase()} ${path}`,
      paragraph(sentence(operation.summary)),
      requestOf(operation),
      replyOf(operation),
    ]),
  );
  return page('Routes', 'packages/protocol/src/routes.ts', [
    fenced('sh', 'curl http://127.0.0.1:7171/api/v1/openapi.json'),
    paragraph(`Every path here is under \`/api/v1\`. The OpenAPI document has the same routes, with the type of every
      field. [The HTTP API](../api.md) shows how to call them, and [API rights and replies](api-details.md) says who
      may, and explains the less obvious fields.`),
    sections,
  ]);
}
