-- A role that can read the audit views, and nothing else of Sexton's.
-- Run this with psql in Sexton's database and schema, as a user who may create roles and grant rights on the views.
-- Then give the role to a person: create user auditor password '…' in role sexton_auditor;

create role sexton_auditor nologin;

select current_schema() as schema \gset
grant usage on schema :"schema" to sexton_auditor;

grant select on audit_deletions, audit_decisions to sexton_auditor;

-- This view has every version of every object, less secret values. Leave it out if deletions are enough.
grant select on audit_versions to sexton_auditor;
