import { Problem } from '@sexton/model';

/** There is no store in that place yet, as opposed to one that cannot be used. */
export class NoStore extends Problem {}
