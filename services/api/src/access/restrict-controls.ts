import type { Controls, Proposal, ProposalQuery } from '@sexton/controls';
import type { StoreReader } from '@sexton/engine';
import {
  controllerIn,
  EVERY_KIND,
  EXTERNAL_RESOURCE,
  generatedKindsOf,
  makesAnyKind,
  Problem,
} from '@sexton/model';
import { fromRef, toRef } from '@sexton/queries';
import { restrictReferrers } from './restrict-referrers.ts';
import { allPass, filterBy, type Rights } from './rights.ts';
import { WITHHELD } from './withheld.ts';

/** Restricts the controls to what one caller may do, and records them under the token's user name. */
export function controlsFor(rights: Rights, controls: Controls, store: StoreReader): Controls {
  const { username } = rights;

  /** A uid that the log does not have counts as forbidden. */
  const mayForAll = async (verb: string, given: readonly string[]): Promise<boolean> => {
    const uids = [...new Set(given)];
    const objects = await store.read((snapshot) =>
      snapshot.select('objects', { where: { uid: { in: uids } } }),
    );
    return objects.length === uids.length && allPass(objects, (object) => rights.may(verb, object));
  };

  /** A reset lets a rule delete objects that nobody has reviewed, so it takes cluster-wide delete rights. */
  const resettable = async (names: readonly string[]): Promise<string[]> => {
    const rules = await store.read((snapshot) =>
      snapshot.select('rules', { where: { name: { in: names } } }),
    );
    const allowed = await filterBy(rules, ({ spec, kinds }) => {
      const made = makesAnyKind(spec) ? [EVERY_KIND] : generatedKindsOf(spec);
      const external = controllerIn(spec)?.resources.length ? [EXTERNAL_RESOURCE] : [];
      const deletable = spec && 'generate' in spec ? [...made, ...external] : kinds;
      return allPass(deletable, (kind) =>
        rights.may('delete', { kind: kind === EVERY_KIND ? '*.*' : kind, namespace: '', name: '' }),
      );
    });
    return allowed.map(({ name }) => name);
  };

  const visibleProposal = async (query: ProposalQuery): Promise<Proposal> => {
    if (await rights.mayViewAll()) return controls.propose(query);
    const uids = query.uids?.map((uid) => uid.trim().toLowerCase()) ?? [];
    const unknown = new Problem('not-found', 'The log has no such rule, or no such object that you may get.');
    if (!(await mayForAll('get', uids))) throw unknown;
    const proposal = await controls
      .propose(query)
      .catch((error: unknown) =>
        Promise.reject(error instanceof Problem && error.kind === 'not-found' ? unknown : error),
      );
    const visible = <Item extends Proposal['refused' | 'items'][number]>(
      items: readonly Item[],
    ): Promise<Item[]> =>
      filterBy(items, (item) => (uids.length > 0 ? rights.may('get', item) : rights.mayList(item)));
    return {
      ...proposal,
      blastRadius: null,
      items: await Promise.all(
        (await visible(proposal.items)).map(async (item) => ({
          ...item,
          blastRadius: null,
          ...(await restrictReferrers(item, (each) => rights.mayList(each))),
        })),
      ),
      refused: (await visible(proposal.refused)).map((item) => ({ ...item, detail: WITHHELD })),
    };
  };

  const radiusOf = async (items: Proposal['items']): Promise<Proposal['blastRadius']> =>
    items.length === 0
      ? { count: 0, kinds: {} }
      : (await controls.propose({ uids: items.map(({ uid }) => uid) })).blastRadius;

  return {
    async pause(note) {
      await rights.require('pause');
      const state = await controls.pause(note, username);
      if (await rights.mayViewAll()) return state;
      const openAttempts = await filterBy(state.openAttempts, (object) => rights.may('get', object));
      return {
        ...state,
        pause: state.pause && { ...state.pause, note: state.changed ? note : null },
        openAttempts,
        hasHiddenAttempts: openAttempts.length < state.openAttempts.length,
      };
    },
    resume: () => rights.require('pause').then(() => controls.resume(username)),
    ingest: (requests) => rights.require('ingest').then(() => controls.ingest(requests)),

    async propose(query) {
      const proposal = await visibleProposal(query);
      const items = new Set(await filterBy(proposal.items, (item) => rights.may('delete', item)));
      const detail = `${username} may not delete it.`;
      const forbidden = proposal.items
        .filter((item) => !items.has(item))
        .map((item) => ({ ...toRef(fromRef(item)), uid: item.uid, reason: 'forbidden', detail }));
      return {
        ...proposal,
        items: [...items],
        blastRadius:
          proposal.blastRadius && forbidden.length > 0 ? await radiusOf([...items]) : proposal.blastRadius,
        refused: [...proposal.refused, ...forbidden],
        resets: await resettable(proposal.resets),
      };
    },

    async approve(request) {
      const uids = request.items.map(({ uid }) => uid);
      if (!(await mayForAll('delete', uids)))
        throw new Problem(
          'forbidden',
          `Nothing was approved: ${username} may not delete all of these objects.`,
        );
      if ((await resettable(request.resets)).length < new Set(request.resets).size)
        throw new Problem(
          'forbidden',
          `Nothing was approved: to reset a rule's budget, ${username} must be allowed to delete its kinds in every namespace.`,
        );
      return controls.approve(request, username);
    },
  };
}
