import type { History, Tree, TreeNode } from '@sexton/queries';
import { labelOf } from '@sexton/state/labels';
import { describeRef } from './describe.ts';
import { counted, type Lines, paragraphs, section, table } from './output.ts';
import { referrerLines, renderCaveats, renderOtherLives } from './render-queries.ts';

/** Prints the oldest version first, so that the latest stays on the screen. */
export function renderHistory(history: History): Lines {
  const versions = history.items
    .toReversed()
    .map(({ position, at, event, resourceVersion, managers, diff, diffTruncated }) => [
      [
        `#${position}`,
        at,
        event,
        resourceVersion && `version ${resourceVersion}`,
        managers.length > 0 && `by ${managers.join(', ')}`,
      ]
        .filter(Boolean)
        .join('  '),
      ...(diff ?? ['Sexton did not see it go, and has no last version.']).map((line) => `  ${line}`),
      diffTruncated &&
        `This diff is too large, and is cut. For the whole version, add --cursor ${position + 1} --limit 1 -o json, and read "yaml".`,
    ]);
  return paragraphs(
    [`${describeRef(history)}, uid ${history.uid}`],
    history.next !== null && `There are earlier versions. Add --cursor ${history.next}, or raise --limit.`,
    ...versions,
    history.statusOnly > 0 &&
      `Left out: ${counted(history.statusOnly, 'version')} that changed only the status. Add --status to see all.`,
    renderOtherLives(history.otherLives),
    renderCaveats(history.unseen),
  );
}

/** Draws from the topmost owners and triggers down. An object with two parents is expanded only once. */
export function renderTree(tree: Tree): Lines {
  const { position, at, root, nodes, edges, truncated, unseen } = tree;
  const byUid = new Map(nodes.map((node) => [node.uid, node]));
  const drawn = new Set<string>();
  const rows: Lines[] = [];
  const draw = (node: TreeNode, branch: string, indent: string, link: string): void => {
    const notes = [
      link,
      node.finalizers.length > 0 && node.state === 'terminating' && `waits for ${node.finalizers.join(', ')}`,
      drawn.has(node.uid) && 'as above',
    ];
    rows.push([
      `${node.uid === root ? '*' : ' '} ${branch}${describeRef(node)}`,
      node.state === 'unseen' ? 'never seen' : labelOf(node.state),
      notes.filter(Boolean).join('; '),
    ]);
    const below = drawn.has(node.uid) ? [] : edges.filter(({ from }) => from === node.uid);
    drawn.add(node.uid);
    for (const [index, { to, rule }] of below.entries()) {
      const [child, isLast] = [byUid.get(to), index === below.length - 1];
      if (child)
        draw(
          child,
          indent + (isLast ? '└─ ' : '├─ '),
          indent + (isLast ? '   ' : '│  '),
          rule ? `linked by the rule ${rule}` : '',
        );
    }
  };
  const owned = new Set(edges.map(({ to }) => to));
  for (const node of [...nodes.filter(({ uid }) => !owned.has(uid)), ...nodes])
    if (!drawn.has(node.uid)) draw(node, '', '', '');
  return paragraphs(
    [`At record #${position}, ${at}:`],
    table(rows),
    section(
      'Used by:',
      referrerLines(tree).map((line) => [line]),
    ),
    truncated && `These are the first ${nodes.length}. Ask about an object further down for the rest.`,
    renderCaveats(unseen),
  );
}
