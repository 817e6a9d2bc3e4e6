import { COLLECTOR } from '@sexton/model';

/**
 * The views for auditors, by name. Their columns are a public interface: see docs/reference/tables.md. They call no
 * function of the store's, so that a role which may read a view needs no right to the tables behind it.
 */
export const AUDIT_VIEWS: Readonly<Record<string, string>> = {
  audit_deletions: `
    select d.uid, d.kind, d.namespace, d.name, d.state, d.reason, d.detail, d.at, d.position,
      by_sexton, d.rule, d.decision, teardown.position as teardown,
      coalesce(teardown.by ->> 'username', request.username) as actor,
      request.as as actor_as, request.user_agent, request.source_ip
    from deletions d
    join objects o using (uid)
    cross join lateral (
      select d.decision is not null and d.state in ('deleted', 'presumed-deleted', 'terminating') as by_sexton
    ) origin
    left join attempts attempt on by_sexton and d.rule is null and attempt.uid = d.uid and attempt.slot = '#delete'
    left join teardowns teardown on teardown.position = attempt.teardown
    left join kinds on kinds.kind = d.kind
    left join records first_sign on first_sign.position = coalesce(o.leaving_position, o.gone_position)
    left join lateral (
      select * from audits a
      where not by_sexton
        and a.address in (
          concat(kinds.plural, substring(d.kind from '\\..*'), '/', d.namespace, '/', d.name),
          concat(kinds.plural, substring(d.kind from '\\..*'), '/', d.namespace, '/'))
        and coalesce(a.uid, d.uid) = d.uid
        and a.answered_at >= coalesce(o.created_at, o.first_seen_at)
        and a.received_at <= first_sign.at + interval '2 seconds'
      -- The last request before the first sign of the deletion, or else the first within the clocks' difference after it.
      order by a.received_at > first_sign.at, abs(extract(epoch from first_sign.at - a.received_at))
      limit 1
    ) request on request.label_selector = '' and request.field_selector = ''
      and request.username !~ '${COLLECTOR.username.source}' and request.user_agent !~ '${COLLECTOR.userAgent.source}'`,

  audit_versions: `
    select r.position, r.at, r.subject as uid, r.data ->> 'kind' as kind, r.data ->> 'namespace' as namespace,
      r.data ->> 'name' as name, r.type = 'gone' as deleted,
      case when r.base is null then r.body else coalesce((
        select string_agg(
          case json_typeof(step) when 'string' then step #>> '{}' else substr(whole.body, (step ->> 0)::int + 1, (step ->> 1)::int) end,
          '' order by index)
        from json_array_elements(r.body::json) with ordinality as steps (step, index)
      ), whole.body) end as body
    from records r
    left join full_bodies whole on whole.position = r.base
    where r.type in ('observed', 'gone')`,

  audit_decisions: `
    select position, at,
      case type when 'write-decision' then 'generate' when 'teardown-decision' then 'teardown'
        else coalesce(data ->> 'controller', 'cleanup') end as controller,
      data #>> '{target,uid}' as uid, data #>> '{target,kind}' as kind, data #>> '{target,namespace}' as namespace,
      data #>> '{target,name}' as name, data ->> 'action' as action, data ->> 'reason' as reason,
      data ->> 'detail' as detail, data ->> 'rule' as rule, data ->> 'mode' as mode
    from records
    where type in ('decision', 'write-decision', 'teardown-decision')`,
};
