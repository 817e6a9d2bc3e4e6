import { apiError, ROUTES, type Route } from '@sexton/protocol';
import { z } from 'zod';
import { eventsQuery } from './event-stream.ts';

function schemaOf(schema: z.ZodType): Omit<z.core.JSONSchema.BaseSchema, '$schema'> {
  // The input form allows unknown fields, which a later release may add to a reply.
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function jsonOf(schema: z.ZodType): object {
  return { 'application/json': { schema: schemaOf(schema) } };
}

function operation(
  operationId: string,
  { method, summary, request }: Omit<Route, 'reply'>,
  content: object,
): object {
  const { properties = {}, required = [] } = schemaOf(request) as z.core.JSONSchema.ObjectSchema;
  const parameters = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  const input =
    method === 'POST' ? { requestBody: { required: true, content: jsonOf(request) } } : { parameters };
  const responses = {
    200: { description: summary, content },
    default: { $ref: '#/components/responses/error' },
  };
  return { [method.toLowerCase()]: { operationId, summary, ...input, responses } };
}

export function openApiDocument(version: string): object {
  const events =
    'Server-sent events: `deletion`, with an item as for /deletions; `head`, with a `position`; `gap`, with a `message` about changes that are lost; and `error`, which ends the stream. Last-Event-ID resumes it';
  return {
    openapi: '3.1.0',
    info: { title: 'Sexton', version },
    servers: [{ url: '/api/v1' }],
    security: [{ token: [] }, {}],
    paths: {
      ...Object.fromEntries(
        Object.entries(ROUTES).map(([name, route]) => [
          `/${name}`,
          operation(name, route, jsonOf(route.reply)),
        ]),
      ),
      '/events': operation(
        'events',
        { method: 'GET', summary: events, request: eventsQuery },
        { 'text/event-stream': { schema: { type: 'string' } } },
      ),
      '/export': operation(
        'export',
        { method: 'GET', summary: 'The whole log, as an exported file', request: z.object({}) },
        { 'application/gzip': {} },
      ),
    },
    components: {
      securitySchemes: {
        token: {
          type: 'http',
          scheme: 'bearer',
          description: 'A Kubernetes token. On loopback there may be none.',
        },
      },
      responses: { error: { description: 'What went wrong, and what to do', content: jsonOf(apiError) } },
    },
  };
}
