// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the texts are shell scripts and config files.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cel, GivenGeneration, template } from '../../../test/support/given-generation.ts';
import { decideWrites } from '../../controllers/src/generate/decide-writes.ts';
import { redact } from '../src/objects/redact.ts';
import { redactText } from '../src/secrets/redact-text.ts';

/** In the tables, § stands for a secret. This one is weak, so only its name or its place can give it away. */
const WEAK = 'hunter2-canary';
const NOTE = cel('trigger.metadata.annotations.note');
const GENERATED = 'kT9xQ2mZ7vLp4RwB8nYc';
const base64 = (text) => Buffer.from(text).toString('base64');
const pem = (label) => `-----BEGIN ${label}-----\n${base64(GENERATED.repeat(3))}\n-----END ${label}-----\n`;

function redacted(object, secret = WEAK) {
  const copy = JSON.parse(JSON.stringify(object).replaceAll('§', secret));
  return { pointers: redact(copy, []), text: JSON.stringify(copy), object: copy };
}

describe('a value under a name', () => {
  const places = (name, value) => [
    { data: { [name]: value } },
    { spec: { values: { auth: { [name]: value } } } },
    { spec: { containers: [{ env: [{ name, value }] }] } },
    { spec: { containers: [{ args: [`--${name}=${value}`] }] } },
    { spec: { containers: [{ command: ['app', `--${name}`, value] }] } },
    { data: { file: `db:\n  ${name}: ${value}\n  host: db\n` } },
    { data: { file: JSON.stringify({ db: { [name]: value } }) } },
    { data: { file: `A=b\n${name}=${value}\n` } },
  ];

  test.each(
    `DB_PASSWORD adminPassword PGPASSWORD spring.datasource.password db-password pass bindpw passphrase token
    GITHUB_TOKEN TOKEN_GITHUB clientSecret JWT_SECRET secretKey SECRET_KEY_BASE api_key apikey STRIPE_KEY
    privatekey erlangCookie passwordHash`.split(/\s+/),
  )('%s is redacted in every place', (name) => {
    for (const place of places(name, '§')) {
      const { pointers, text } = redacted(place);
      expect([pointers.length, text.includes(WEAK)], text).toEqual([1, false]);
    }
  });

  test.each(['key', 'auth', 'existingSecret', 'credentials', 'secret_id'])(
    '%s is redacted only if it looks generated',
    (name) => {
      for (const place of places(name, '§')) {
        expect(redacted(place, 'db-7f9c2a3b1d').pointers).toEqual([]);
        expect(redacted(place, GENERATED).text).not.toContain(GENERATED);
      }
    },
  );

  test.each([
    ['TOKEN_TTL_SECONDS', '3600'],
    ['DB_PASSWORD_FILE', '/run/secrets/db'],
    ['secretName', 'tls'],
    ['passwordSecretRef', 'db'],
    ['passwordKey', 'admin-password'],
    ['serverSecret', 'etcd-server-tls'],
    ['topologyKey', 'kubernetes.io/hostname'],
    ['tokenUrl', 'https://login.example.com/oauth2/token'],
    ['AWS_ACCESS_KEY_ID', GENERATED],
    ['publicKey', GENERATED],
    ['MAX_TOKENS', '4096'],
    ['ALLOW_EMPTY_PASSWORD', 'yes'],
    ['GOOGLE_APPLICATION_CREDENTIALS', '/var/run/gcp/key.json'],
    ['tls-key', '/etc/tls/tls.key'],
    ['bypass', 'internal'],
    ...[
      '',
      '$(DB_PASSWORD)',
      '${DB_PASSWORD}',
      '$DB_PASSWORD',
      '{{.Values.password}}',
      'vault:db#password',
    ].map((value) => ['password', value]),
  ])('%s: %s is kept in every place', (name, value) => {
    for (const place of places(name, value))
      expect(redacted(place).pointers, JSON.stringify(place)).toEqual([]);
  });
});

test.each([
  'db:\n  password: §\n  host: db\n',
  'db:\r\n  password: §\r\n  host: db\r\n',
  '\ufeffpassword: §\n',
  'password: "§" # quoted\nhost: db',
  "password: '§'",
  'password: &shared §\n',
  'password: |\n  §\nhost: db\n',
  'password:\n  §\nhost: db\n',
  'password:\n  value: §\n',
  'passwords:\n- §\n- §\nhost: db\n',
  'tokens:\n  ci: §\n  url: https://ci\n',
  'tokens:\n  command: login --password §\n  ci: §\n',
  'db: {user: app, password: § }',
  'env:\n- name: DB_PASSWORD\n  value: §\n- name: HOST\n  value: db\n',
  'args:\n- --token\n- §\n- --verbose\n',
  'args: ["--token", "§", "--verbose"]',
  'kind: ConfigMap\ndata:\n  a: b\n---\nkind: Secret\ndata:\n  §\ntype: Opaque\n',
  '{"password": "§", // not quite JSON\n}',
  '{\\"password\\":\\"§\\"}',
  '[db]\npassword = §\nhost = db\n',
  'api_key = """§"""',
  'db.password:§\n',
  'db.password=§\ndb.host=db\n',
  'export DB_PASSWORD="§"\n',
  'env PGPASSWORD=§ psql -h db',
  'java -Ddb.password=§ -jar app.jar',
  'app --password § --verbose',
  'app --password \\\n  § --verbose',
  'mysql -h db -uroot -p§ shop',
  'redis-cli -h cache -a § ping',
  'curl -u admin:§ https://example.com',
  'curl -H "Authorization: §" https://example.com',
  'proxy_set_header Authorization "§";',
  'port 6379\nrequirepass §\n',
  'machine example.com login me password §',
  "CREATE USER app WITH PASSWORD '§';",
  "CREATE USER app IDENTIFIED BY '§';",
  "define('DB_PASSWORD', '§');",
  "$config['password'] = '§';",
  '<user>app</user><password>§</password>',
  '<user name="app" password="§"/>',
  '<property name="db.password" value="§"/>',
  '<name>db.password</name>\n<value>§</value>',
  'postgres://app:§@db:5432/shop',
  'redis://:§@cache',
  'app:§@tcp(db:3306)/shop',
  'https://example.com/hook?token=§',
  'Server=db;Password=§',
])('in %j, only the secret is replaced', (text) => {
  for (const secret of [WEAK, GENERATED, 'p@ss/w0rd#1'])
    expect(redactText(text.replaceAll('§', secret))).toBe(text.replaceAll('§', '[redacted]'));
});

test.each([
  'password: correct horse\n  battery staple\n',
  'password=correct horse \\\nbattery staple\n',
  'password: "correct \\" horse\n  staple"',
  "password: 'correct '' staple'",
  'password: ${DB_PASSWORD:staple}',
  'api_keys = ["horse", "staple"]',
  'password: >-\n  horse\n\n  staple\n',
])('all of the secret in %j is replaced', (text) => expect(redactText(text)).not.toMatch(/horse|staple/));

test.each([
  '# requirepass foobared\n',
  'echo "Enter the password: "; read -r answer',
  'grep "password=" app.conf',
  'PASSWORD="$(cat /run/secrets/db)"',
  'PGPASSWORD=$DB_PASSWORD psql -h db',
  'mysql -uroot -p"$MYSQL_ROOT_PASSWORD" -e "select 1"',
  'mkdir -p data && docker run -u 1000:1000 -p 80:80 app',
  'password = os.environ["DB_PASSWORD"]',
  'password:\n  secretKeyRef:\n    name: db\n    key: password\n',
  'proxy_pass http://app:8080;',
  'postgres://app:$(DB_PASSWORD)@db/shop',
  'https://example.com:8443/people/me@example.com',
  'registry.example.com/token-service:1.2@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
  "object.data.password == 'default' && has(object.data.token)",
  'secret "db" not found',
  'secrets "db" not found: invalid token: expired',
  pem('CERTIFICATE'),
  pem('PUBLIC KEY'),
])('%j is left as it is', (text) => expect(redactText(text)).toBe(text));

// Each is put together here, so that no scanner takes this file for a leak.
test.each([
  ['a GitHub token', `ghp_${GENERATED}${GENERATED.slice(4)}`],
  ['a GitLab token', `glpat-${GENERATED}`],
  ['a Slack token', `xoxb-1234567890-1234567890-${GENERATED}`],
  ['a Slack webhook', `https://hooks.slack.com/services/T0001/B0001/${GENERATED}`],
  ['an npm token', `npm_${GENERATED}${GENERATED.slice(4)}`],
  ['a Vault token', `hvs.${GENERATED.repeat(5)}`],
  ['a Shopify token', `shpat_${'0123456789abcdef'.repeat(2)}`],
  ['a Stripe key', `sk_live_${GENERATED}abcd`],
  ['a JWT', `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtZSJ9.${GENERATED}`],
  ['a bearer token', `Bearer ${GENERATED}`],
  ["a password's hash", `admin:$2y$10$${GENERATED.repeat(2)}`],
  ['a private key', pem('RSA PRIVATE KEY')],
  ['a private key that was cut short', pem('PRIVATE KEY').slice(0, 70)],
  ['a private key in base64', base64(pem('EC PRIVATE KEY'))],
  ['a config file in base64', base64(`db:\n  password: ${WEAK}\n`)],
])('%s is redacted under any name', (_, token) => {
  for (const note of [token, `note: ${token.replaceAll('\n', '\n  ')}\n`]) {
    const { pointers, text } = redacted({ data: { note } });
    expect([pointers, text.includes(token.replace(/\n-----END.*\n/, '').slice(-12))], text).toEqual([
      ['/data/note'],
      false,
    ]);
  }
});

test.each([
  [{ spec: { password: 123456, port: 5432 } }, ['/spec/password']],
  [{ spec: { password: { value: '§', secretName: 'db' } } }, ['/spec/password/value']],
  [{ spec: { apiKeys: ['§'] } }, ['/spec/apiKeys/0']],
  [{ spec: { credentials: { superuser: '§', username: 'app' } } }, ['/spec/credentials/superuser']],
  [
    { spec: { helm: { parameters: [{ name: 'auth.rootPassword', value: '§' }] } } },
    ['/spec/helm/parameters/0/value'],
  ],
  [{ spec: { command: ['redis-cli'], args: ['-a', '§', 'ping'] } }, ['/spec/args/1']],
  [{ spec: { command: ['mysqldump', '-p§', '-h', 'db'] } }, ['/spec/command/1']],
  [{ spec: { args: ['--use-token', 'serve', '--token', '--verbose', '-p', '8080'] } }, []],
  [{ status: { message: 'Cannot reach postgres://app:§@db' } }, ['/status/message']],
  [{ metadata: { annotations: { checks: '[{"password":"§"}]' } } }, ['/metadata/annotations/checks']],
  [{ data: { a: JSON.stringify({ b: JSON.stringify({ kind: 'Secret', data: { c: '§' } }) }) } }, ['/data/a']],
  [{ binaryData: { 'server.p12': '§', 'truststore.jks': 'AAAA' } }, ['/binaryData/server.p12']],
  [{ spec: { data: [{ secretKey: 'password', remoteRef: { key: 'prod/db' } }] } }, []],
  [{ spec: { matchExpressions: [{ key: 'example.com/token', operator: 'In', values: ['ci-run'] }] } }, []],
  [{ spec: { encryptedData: { password: GENERATED } } }, []],
  [{ spec: { template: { metadata: { annotations: { 'checksum/secret': GENERATED } } } } }, []],
  [{ metadata: { annotations: { 'nginx.ingress.kubernetes.io/auth-secret': 'basic-auth' } } }, []],
  [{ spec: { openAPIV3Schema: { description: 'password: the password to log in with' } } }, []],
  [{ metadata: { name: 'token', labels: { token: 'ci-run' }, finalizers: ['a/token=kept'] } }, []],
  [{ metadata: { annotations: { 'sexton.dev/keep': 'password: rotated by hand' } } }, []],
])('of %j, it redacts %j', (object, pointers) => {
  const result = redacted(object);
  expect([result.pointers, result.text.includes(WEAK)]).toEqual([pointers, false]);
});

test("a Secret's annotation is kept only if it plainly holds no earlier value", () => {
  const kept = {
    'meta.helm.sh/release-name': 'postgres',
    'cert-manager.io/alt-names': 'example.com',
    'kubernetes.io/service-account.name': 'builder',
    'example.com/copied-from': 'certs/wildcard-tls',
    'example.com/rotated-at': '2030-01-01T00:00:00Z',
    'example.com/replicate': 'true',
    'sexton.dev/expires': 'next spring',
  };
  const hidden = {
    note: '§',
    'example.com/previous': base64(WEAK),
    'example.com/made-from': 'the-new-value',
  };
  const metadata = { annotations: { ...kept, ...hidden } };
  const { object } = redacted({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata,
    data: { a: base64('the-new-value') },
  });
  expect(object.metadata.annotations).toEqual({
    ...kept,
    ...Object.fromEntries(Object.keys(hidden).map((key) => [key, '[redacted]'])),
  });
});

test("a template's placeholder is no secret, whatever it is under", () => {
  const spec = { automountServiceAccountToken: cel("trigger.kind == 'Pod' ? true : false") };
  expect(redacted({ spec }).pointers).toEqual([]);
});

test('no object is too odd to be searched', () => {
  const word = fc.constantFrom(
    ...'kind Secret apiVersion metadata annotations stringData data args command name value password'.split(
      ' ',
    ),
    ...['toString', '__proto__', '--token', '-p', 'mysql', ''],
  );
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(word, tie('json'), { maxKeys: 5, noNullPrototype: true }),
    json: fc.oneof(
      { maxDepth: 4 },
      word,
      fc.constantFrom(null, 7),
      fc.array(tie('json'), { maxLength: 3 }),
      tie('object'),
      tie('object').map((each) => JSON.stringify(each)),
    ),
  }));
  const nested = (inner) => `${'{"a":'.repeat(490)}${JSON.stringify(inner)}${'}'.repeat(490)}`;
  const examples = [
    [{ a: JSON.parse(nested(nested(nested(nested('b'))))) }],
    [{ kind: 'Secret', apiVersion: { toString: 7 }, args: ['mysql', '-p', { toString: 7 }] }],
  ];
  fc.assert(
    fc.property(object, (each) => Array.isArray(redact(each, [['data', '*']]))),
    { seed: 1, numRuns: 300, examples },
  );
});

test('redacting again changes nothing', () => {
  const once = redacted({
    data: { password: '§', a: 'token: §\nurl: redis://:§@cache\n', b: '{"token":"§"}' },
  });
  expect(redacted(once.object).text).toBe(once.text);
});

test('very many secrets under a long key are redacted as one, so that their paths stay small', () => {
  const passwords = Array.from({ length: 5000 }, () => '§');
  const { pointers, object } = redacted({ spec: { ['k'.repeat(10_000)]: { passwords } }, data: { a: 'b' } });
  expect([pointers, object]).toEqual([['/spec'], { spec: '[redacted]', data: { a: 'b' } }]);
});

test.each([
  ['a plain setting', { spec: { env: [{ name: 'TOKEN_TTL_SECONDS', value: NOTE }] } }, [true, false]],
  ['a password in args', { spec: { args: [`--${cel('"password"')}=${NOTE}`] } }, [false, true]],
])('whether a template that comes to %s is held depends on the version of the decider', (_, rest, held) => {
  const log = new GivenGeneration({ generate: [template({}, rest)] }).team({ annotations: { note: '3600' } });
  const isHeld = (decider) =>
    decideWrites(log.view, 't1', log.now, decider).some(({ detail }) => detail.includes('a secret value'));
  expect([1, 2].map(isHeld)).toEqual(held);
});
