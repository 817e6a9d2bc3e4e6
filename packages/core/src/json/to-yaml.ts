import { stringify } from 'yaml';

/** As YAML 1.1, which is what kubectl reads: there, a bare `no` would be false. */
export function toYaml(value: object): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1', directives: false });
}
