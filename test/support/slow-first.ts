import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Each takes minutes. If one of them began last, it would run on alone while a core stood idle. */
const SLOW_FILES = ['simulation/mutations', 'shipping/package', 'e2e/main-flow', 'browser/pages', 'e2e/past'];

/** Starts the slowest files first. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): boolean =>
      SLOW_FILES.some((name) => moduleId.endsWith(`/test/${name}.test.ts`));
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}
