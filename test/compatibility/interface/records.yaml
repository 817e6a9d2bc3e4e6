$schema: https://json-schema.org/draft/2020-12/schema
oneOf:
  - type: object
    properties:
      type:
        type: string
        const: cluster-pinned
      uid:
        type:
          - string
          - "null"
      authority:
        type: string
      server:
        type: string
    required:
      - type
      - uid
      - authority
      - server
  - type: object
    properties:
      type:
        type: string
        const: epoch-started
      detail:
        type: string
    required:
      - type
      - detail
  - type: object
    properties:
      type:
        type: string
        const: settings
      redactedFields:
        type: array
        items:
          type: object
          properties:
            kind:
              type: string
            path:
              type: array
              items:
                type: string
          required:
            - kind
            - path
      namespaces:
        type: array
        items:
          type: string
      watch:
        anyOf:
          - type: array
            items:
              type: string
          - type: "null"
      ignore:
        default: []
        type: array
        items:
          type: string
      sealTo:
        default: []
        type: array
        items:
          type: string
      protection:
        type: object
        properties:
          protect:
            type: array
            items:
              type: object
              properties:
                kind:
                  type:
                    - string
                    - "null"
                namespace:
                  type:
                    - string
                    - "null"
                name:
                  type:
                    - string
                    - "null"
              required:
                - kind
                - namespace
                - name
          unprotect:
            type: array
            items:
              type: object
              properties:
                kind:
                  type:
                    - string
                    - "null"
                namespace:
                  type:
                    - string
                    - "null"
                name:
                  type:
                    - string
                    - "null"
              required:
                - kind
                - namespace
                - name
          home:
            type:
              - string
              - "null"
          skipLists:
            type: array
            items:
              type: string
        required:
          - protect
          - unprotect
          - home
          - skipLists
    required:
      - type
      - redactedFields
      - namespaces
      - watch
      - protection
  - type: object
    properties:
      type:
        type: string
        const: rule-files
      errors:
        type: array
        items:
          type: string
    required:
      - type
      - errors
  - type: object
    properties:
      type:
        type: string
        const: paused
      by:
        type: object
        properties:
          username:
            type: string
            minLength: 1
            maxLength: 300
          via:
            type: string
            enum:
              - store
              - api
              - token
              - self
        required:
          - username
          - via
      note:
        type:
          - string
          - "null"
    required:
      - type
      - by
      - note
  - type: object
    properties:
      type:
        type: string
        const: resumed
      by:
        type: object
        properties:
          username:
            type: string
            minLength: 1
            maxLength: 300
          via:
            type: string
            enum:
              - store
              - api
              - token
              - self
        required:
          - username
          - via
    required:
      - type
      - by
  - type: object
    properties:
      type:
        type: string
        const: approval
      by:
        type: object
        properties:
          username:
            type: string
            minLength: 1
            maxLength: 300
          via:
            type: string
            enum:
              - store
              - api
              - token
              - self
        required:
          - username
          - via
      holds:
        type: array
        items:
          type: object
          properties:
            uid:
              type: string
            rule:
              type: string
            decision:
              type: integer
              minimum: -9007199254740991
              maximum: 9007199254740991
          required:
            - uid
            - rule
            - decision
      resets:
        type: array
        items:
          type: string
    required:
      - type
      - by
      - holds
      - resets
  - type: object
    properties:
      type:
        type: string
        const: clock
      askedAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      offsetMs:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
    required:
      - type
      - askedAt
      - offsetMs
  - type: object
    properties:
      type:
        type: string
        const: leader-elected
      role:
        type: string
        enum:
          - watcher
          - planner
    required:
      - type
      - role
  - type: object
    properties:
      type:
        type: string
        const: leader-resigned
      role:
        type: string
        enum:
          - watcher
          - planner
    required:
      - type
      - role
  - type: object
    properties:
      type:
        type: string
        const: leader-lost
      role:
        type: string
        enum:
          - watcher
          - planner
    required:
      - type
      - role
  - type: object
    properties:
      type:
        type: string
        const: heartbeat
      role:
        type: string
        enum:
          - watcher
          - planner
      currentAt:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
      laggard:
        type:
          - string
          - "null"
      stalled:
        type: boolean
    required:
      - type
      - role
      - currentAt
      - laggard
      - stalled
  - type: object
    properties:
      type:
        type: string
        const: kind-discovered
      kind:
        type: string
      version:
        type: string
      plural:
        type: string
      namespaced:
        type: boolean
      shortNames:
        type: array
        items:
          type: string
      verbs:
        type: array
        items:
          type: string
      categories:
        default: []
        type: array
        items:
          type: string
    required:
      - type
      - kind
      - version
      - plural
      - namespaced
      - shortNames
      - verbs
  - type: object
    properties:
      type:
        type: string
        const: kind-removed
      kind:
        type: string
    required:
      - type
      - kind
  - type: object
    properties:
      type:
        type: string
        const: discovery
      failures:
        type: array
        items:
          type: object
          properties:
            group:
              type: string
            message:
              type: string
          required:
            - group
            - message
      version:
        default: null
        anyOf:
          - type: object
            propertyNames:
              type: string
            additionalProperties:
              type: string
          - type: "null"
    required:
      - type
      - failures
  - type: object
    properties:
      type:
        type: string
        const: coverage
      kind:
        type: string
      namespace:
        type: string
      state:
        type: string
        enum:
          - syncing
          - live
          - blind
          - removed
          - unwatched
      failure:
        anyOf:
          - type: object
            properties:
              reason:
                type: string
                enum:
                  - unreachable
                  - no-reply
                  - unauthorized
                  - forbidden
                  - throttled
                  - denied
                  - invalid
                  - not-served
                  - server-error
                  - malformed
                  - contended
              message:
                type: string
            required:
              - reason
              - message
          - type: "null"
      missingVerbs:
        type: array
        items:
          type: string
      resumed:
        type: boolean
    required:
      - type
      - kind
      - namespace
      - state
      - failure
      - missingVerbs
      - resumed
  - type: object
    properties:
      type:
        type: string
        const: observed
      kind:
        type: string
      namespace:
        type: string
      name:
        type: string
      uid:
        type: string
      resourceVersion:
        type: string
      createdAt:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
      terminating:
        type: boolean
      finalizers:
        type: array
        items:
          type: string
      owners:
        type: array
        items:
          type: object
          properties:
            kind:
              type: string
            name:
              type: string
            uid:
              type: string
            controller:
              type: boolean
          required:
            - kind
            - name
            - uid
            - controller
      implicitOwner:
        type:
          - string
          - "null"
      keptBy:
        type:
          - string
          - "null"
      partOf:
        anyOf:
          - type: string
            enum:
              - bootstrap-rbac
              - sexton
          - type: "null"
      redacted:
        type: array
        items:
          type: string
      superseded:
        type: boolean
        const: true
      references:
        type: object
        properties:
          to:
            type: array
            items:
              type: string
          as:
            type: array
            items:
              type: string
        required:
          - to
          - as
    required:
      - type
      - kind
      - namespace
      - name
      - uid
      - resourceVersion
      - createdAt
      - terminating
      - finalizers
      - owners
      - implicitOwner
      - keptBy
      - partOf
      - redacted
  - type: object
    properties:
      type:
        type: string
        const: sealed
      uid:
        type: string
      source:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      recipients:
        type: array
        items:
          type: string
    required:
      - type
      - uid
      - source
      - recipients
  - type: object
    properties:
      type:
        type: string
        const: gone
      kind:
        type: string
      namespace:
        type: string
      name:
        type: string
      uid:
        type: string
      evidence:
        type: string
        enum:
          - event
          - list
          - not-found
          - crd-removed
          - epoch
      notBefore:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
    required:
      - type
      - kind
      - namespace
      - name
      - uid
      - evidence
      - notBefore
  - type: object
    properties:
      type:
        type: string
        const: rule
      name:
        type: string
      ruleKind:
        type: string
      source:
        type: string
        enum:
          - file
          - cluster
      origin:
        type: string
      spec:
        anyOf:
          - anyOf:
              - type: object
                properties:
                  mode:
                    default: DryRun
                    description: DryRun decides and records, and never writes. Enforce deletes.
                    type: string
                    enum:
                      - DryRun
                      - Enforce
                  match:
                    type: object
                    properties:
                      kinds:
                        minItems: 1
                        maxItems: 200
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 317
                        description: Kinds, spelled as for kubectl. In a CleanupRule, * is every watched kind but Namespaces, CRDs, claims and volumes.
                      namespaces:
                        description: Namespace names, in which * stands for any text. They match a Namespace by its own name, and no other cluster-scoped object.
                        minItems: 1
                        maxItems: 1000
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9*-]+$
                      namespaceSelector:
                        description: A selector on the labels of the Namespace that an object is in.
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            propertyNames:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                            additionalProperties:
                              type: string
                              maxLength: 317
                          matchExpressions:
                            maxItems: 100
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 1000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                              required:
                                - key
                                - operator
                              additionalProperties: false
                        additionalProperties: false
                      selector:
                        description: A label selector, with matchLabels and matchExpressions.
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            propertyNames:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                            additionalProperties:
                              type: string
                              maxLength: 317
                          matchExpressions:
                            maxItems: 100
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 1000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                              required:
                                - key
                                - operator
                              additionalProperties: false
                        additionalProperties: false
                      condition:
                        description: CEL over "object" that must be true. If it fails, Sexton leaves the object alone.
                        type: string
                        minLength: 1
                        maxLength: 4096
                    required:
                      - kinds
                    additionalProperties: false
                    description: The objects that the rule applies to. Every part must match.
                  when:
                    type: object
                    properties:
                      triggerGone:
                        description: Delete an object once its trigger is gone.
                        type: object
                        properties:
                          from:
                            type: string
                            enum:
                              - Annotation
                              - Kyverno
                              - Expression
                              - Selector
                            description: How Sexton finds the trigger, which is the object that this one exists for.
                          kind:
                            description: 'For Expression: CEL over "object" that gives the kind. For Selector: the kind.'
                            type: string
                            minLength: 1
                            maxLength: 4096
                          namespace:
                            description: "For Expression and Selector: the namespace. Default: the object's own."
                            type: string
                            minLength: 1
                            maxLength: 4096
                          name:
                            description: "For Expression: CEL that gives the name, or null if the object has no trigger."
                            type: string
                            minLength: 1
                            maxLength: 4096
                          uid:
                            description: "For Expression: CEL that gives the uid, or null to go by the name."
                            type: string
                            minLength: 1
                            maxLength: 4096
                          matchLabels:
                            description: 'For Selector: the labels of the trigger. A value can hold CEL placeholders over "object".'
                            type: object
                            propertyNames:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                            additionalProperties:
                              type: string
                              maxLength: 4096
                        required:
                          - from
                        additionalProperties: false
                      expired:
                        description: Delete an object once its time is up. Set exactly one of after, at and from.
                        type: object
                        properties:
                          after:
                            description: Delete it at this age, counted from creationTimestamp.
                            type: string
                            pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                          from:
                            description: Delete it at the TTL or the date in its own annotations or labels.
                            type: string
                            enum:
                              - Metadata
                          at:
                            description: CEL over "object" that gives a timestamp, or null for not yet.
                            type: string
                            minLength: 1
                            maxLength: 4096
                        additionalProperties: false
                      unused:
                        description: Delete an object once nothing refers to it any more.
                        type: object
                        properties:
                          for:
                            type: string
                            pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                            description: How long nothing must have referred to it.
                        required:
                          - for
                        additionalProperties: false
                    additionalProperties: false
                    description: When to delete them. Set exactly one of triggerGone, expired and unused.
                  grace:
                    default: 60s
                    description: How long the condition must hold before the deletion.
                    type: string
                    pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                  budget:
                    default:
                      max: 100
                      per: 10m
                    description: If the rule wants more deletions than this, Sexton holds them all for approval.
                    type: object
                    properties:
                      max:
                        default: 100
                        description: How many deletions are allowed in that time, counting those that are due or in their grace period.
                        type: integer
                        minimum: 0
                        maximum: 2000000000
                      per:
                        default: 10m
                        description: How far back deletions are counted.
                        type: string
                        pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                    additionalProperties: false
                  deleteControlled:
                    default: false
                    description: Also delete objects whose controlling owner still exists.
                    type: boolean
                  propagation:
                    default: Background
                    description: What Kubernetes does with dependents, as for kubectl delete --cascade.
                    type: string
                    enum:
                      - Background
                      - Foreground
                      - Orphan
                required:
                  - match
                  - when
                additionalProperties: false
              - type: object
                properties:
                  mode:
                    default: DryRun
                    description: DryRun decides and records, and never writes. Enforce acts.
                    type: string
                    enum:
                      - DryRun
                      - Enforce
                  match:
                    type: object
                    properties:
                      kinds:
                        minItems: 1
                        maxItems: 200
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 317
                        description: Kinds, spelled as for kubectl. In a CleanupRule, * is every watched kind but Namespaces, CRDs, claims and volumes.
                      namespaces:
                        description: Namespace names, in which * stands for any text. They match a Namespace by its own name, and no other cluster-scoped object.
                        minItems: 1
                        maxItems: 1000
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9*-]+$
                      namespaceSelector:
                        description: A selector on the labels of the Namespace that an object is in.
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            propertyNames:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                            additionalProperties:
                              type: string
                              maxLength: 317
                          matchExpressions:
                            maxItems: 100
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 1000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                              required:
                                - key
                                - operator
                              additionalProperties: false
                        additionalProperties: false
                      selector:
                        description: A label selector, with matchLabels and matchExpressions.
                        type: object
                        properties:
                          matchLabels:
                            type: object
                            propertyNames:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                            additionalProperties:
                              type: string
                              maxLength: 317
                          matchExpressions:
                            maxItems: 100
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 1000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                              required:
                                - key
                                - operator
                              additionalProperties: false
                        additionalProperties: false
                      condition:
                        description: CEL over "object" that must be true. If it fails, Sexton leaves the object alone.
                        type: string
                        minLength: 1
                        maxLength: 4096
                    required:
                      - kinds
                    additionalProperties: false
                    description: The triggers, which are the objects to generate for. Every part must match.
                  generate:
                    type: array
                    items:
                      type: object
                      properties:
                        apiVersion:
                          type: string
                          minLength: 1
                          maxLength: 317
                        kind:
                          type: string
                          minLength: 1
                          maxLength: 63
                        metadata:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                            namespace:
                              type: string
                              minLength: 1
                          required:
                            - name
                          additionalProperties: {}
                      required:
                        - apiVersion
                        - kind
                        - metadata
                      additionalProperties: {}
                  clone:
                    description: Objects to copy into each trigger's namespace. Each must allow that with the annotation sexton.dev/clone-to.
                    maxItems: 50
                    type: array
                    items:
                      type: object
                      properties:
                        kind:
                          type: string
                          minLength: 1
                          maxLength: 317
                          description: The source's kind with its group, as in Secret or Role.rbac.authorization.k8s.io.
                        namespace:
                          type: string
                          pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                          description: The source's namespace.
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The source's name, which each copy gets too.
                      required:
                        - kind
                        - namespace
                        - name
                      additionalProperties: false
                  onRuleDelete:
                    default: Orphan
                    description: Whether the generated objects stay or are deleted when the rule is removed.
                    type: string
                    enum:
                      - Orphan
                      - Delete
                  grace:
                    default: 0s
                    description: How long to wait before deleting a generated object that is no longer wanted.
                    type: string
                    pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                  budget:
                    default:
                      max: 100
                      per: 10m
                    description: If the rule wants more deletions than this, Sexton holds them all for approval.
                    type: object
                    properties:
                      max:
                        default: 100
                        description: How many deletions are allowed in that time, counting those that are due or in their grace period.
                        type: integer
                        minimum: 0
                        maximum: 2000000000
                      per:
                        default: 10m
                        description: How far back deletions are counted.
                        type: string
                        pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                    additionalProperties: false
                  deleteControlled:
                    default: false
                    description: Also delete objects whose controlling owner still exists.
                    type: boolean
                  propagation:
                    default: Background
                    description: What Kubernetes does with dependents, as for kubectl delete --cascade.
                    type: string
                    enum:
                      - Background
                      - Foreground
                      - Orphan
                  controller:
                    type: object
                    properties:
                      makes:
                        maxItems: 200
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 317
                      reads:
                        maxItems: 200
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 317
                      hash:
                        type:
                          - string
                          - "null"
                      resources:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            canUpdate:
                              type: boolean
                          required:
                            - name
                            - canUpdate
                    required:
                      - hash
                      - resources
                    additionalProperties: false
                required:
                  - match
                  - generate
                additionalProperties: false
          - type: "null"
      kinds:
        type: array
        items:
          type: string
      problem:
        type:
          - string
          - "null"
    required:
      - type
      - name
      - ruleKind
      - source
      - origin
      - spec
      - kinds
      - problem
  - type: object
    properties:
      type:
        type: string
        const: rule-removed
      name:
        type: string
      doubt:
        anyOf:
          - type: string
            enum:
              - not-loaded
              - all-files-gone
              - crd-removed
              - unseen
          - type: "null"
    required:
      - type
      - name
      - doubt
  - type: object
    properties:
      type:
        type: string
        const: read
      kind:
        type: string
      namespace:
        type: string
      name:
        type: string
      basis:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      startedAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      result:
        type: string
        enum:
          - absent
          - present
          - listed
          - failed
      foundUid:
        type:
          - string
          - "null"
      unseenUids:
        type: array
        items:
          type: string
      failure:
        anyOf:
          - type: object
            properties:
              reason:
                type: string
                enum:
                  - unreachable
                  - no-reply
                  - unauthorized
                  - forbidden
                  - throttled
                  - denied
                  - invalid
                  - not-served
                  - server-error
                  - malformed
                  - contended
              message:
                type: string
            required:
              - reason
              - message
          - type: "null"
    required:
      - type
      - kind
      - namespace
      - name
      - basis
      - startedAt
      - result
      - foundUid
      - unseenUids
      - failure
  - type: object
    properties:
      type:
        type: string
        const: listed
      namespace:
        type: string
      startedAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      lists:
        type: array
        items:
          type: object
          properties:
            kind:
              type: string
            members:
              type: array
              items:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  keptBy:
                    type:
                      - string
                      - "null"
                  partOf:
                    anyOf:
                      - type: string
                        enum:
                          - bootstrap-rbac
                          - sexton
                      - type: "null"
                  ownerUids:
                    type: array
                    items:
                      type: string
                  implicitOwner:
                    type:
                      - string
                      - "null"
                  refersTo:
                    type: array
                    items:
                      type: string
                  labels:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties:
                      type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - keptBy
                  - partOf
                  - ownerUids
                  - implicitOwner
            failure:
              anyOf:
                - type: object
                  properties:
                    reason:
                      type: string
                      enum:
                        - unreachable
                        - no-reply
                        - unauthorized
                        - forbidden
                        - throttled
                        - denied
                        - invalid
                        - not-served
                        - server-error
                        - malformed
                        - contended
                    message:
                      type: string
                  required:
                    - reason
                    - message
                - type: "null"
          required:
            - kind
            - members
            - failure
    required:
      - type
      - namespace
      - startedAt
      - lists
  - type: object
    properties:
      type:
        type: string
        const: step
      decider:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      basis:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      time:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      decisions:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      settled:
        type: boolean
    required:
      - type
      - decider
      - basis
      - time
      - decisions
      - settled
  - type: object
    properties:
      type:
        type: string
        const: pass
      objects:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      differences:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
    required:
      - type
      - objects
      - differences
  - oneOf:
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: cleanup
          epoch:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          rule:
            type: string
          ruleVersion:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          mode:
            type: string
            enum:
              - DryRun
              - Enforce
          action:
            type: string
            enum:
              - none
              - wait
              - hold
              - dry-run
              - delete
          reason:
            type: string
            enum:
              - trigger-alive
              - not-expired
              - in-use
              - recently-used
              - use-unknown
              - orphan-intended
              - wanted-again
              - let-go
              - no-longer-matches
              - rule-removed
              - out-of-view
              - new-epoch
              - trigger-unseen
              - grace
              - confirming
              - listing
              - keep
              - protected
              - paused
              - budget
              - recreated
              - controller-owned
              - takes-protected
              - blast-radius-unknown
              - clock-skew
              - policy-unknown
              - ttl-invalid
              - condition-error
              - condition-redacted
              - age-unknown
              - body-unreadable
              - no-uid
              - link-invalid
              - trigger-kind-unknown
              - trigger-kind-unwatched
              - trigger-never-seen
              - trigger-replaced
              - trigger-unreadable
              - restored-from-backup
              - rule-missing
              - never-used
              - unconfirmed
              - kind-blind
              - trigger-gone
              - policy-gone
              - expired
              - unused
              - trigger-terminating
              - trigger-unmatched
              - not-generated
              - rule-deleted
          detail:
            type: string
          holds:
            type: array
            items:
              type: string
              enum:
                - trigger-alive
                - not-expired
                - in-use
                - recently-used
                - use-unknown
                - orphan-intended
                - wanted-again
                - let-go
                - no-longer-matches
                - rule-removed
                - out-of-view
                - new-epoch
                - trigger-unseen
                - grace
                - confirming
                - listing
                - keep
                - protected
                - paused
                - budget
                - recreated
                - controller-owned
                - takes-protected
                - blast-radius-unknown
                - clock-skew
                - policy-unknown
                - ttl-invalid
                - condition-error
                - condition-redacted
                - age-unknown
                - body-unreadable
                - no-uid
                - link-invalid
                - trigger-kind-unknown
                - trigger-kind-unwatched
                - trigger-never-seen
                - trigger-replaced
                - trigger-unreadable
                - restored-from-backup
                - rule-missing
                - never-used
                - unconfirmed
                - kind-blind
                - trigger-gone
                - policy-gone
                - expired
                - unused
                - trigger-terminating
                - trigger-unmatched
                - not-generated
                - rule-deleted
          link:
            anyOf:
              - type: object
                properties:
                  trigger:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type:
                          - string
                          - "null"
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  at:
                    type: string
                    pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
                  labels:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties:
                      type: string
                required:
                  - trigger
                  - position
                  - at
              - type: "null"
          since:
            anyOf:
              - type: string
                pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
              - type: "null"
          wakeAt:
            anyOf:
              - type: string
                pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
              - type: "null"
          needsRead:
            type: boolean
          needsList:
            type: boolean
          radius:
            anyOf:
              - type: object
                properties:
                  count:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  kinds:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  listedAt:
                    anyOf:
                      - type: string
                        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
                      - type: "null"
                required:
                  - count
                  - kinds
                  - listedAt
              - type: "null"
          evidence:
            type: array
            items:
              type: object
              properties:
                role:
                  type: string
                  enum:
                    - object
                    - rule
                    - trigger
                    - read
                    - coverage
                    - policy
                    - owner
                    - dependent
                    - list
                    - budget
                    - approval
                    - pause
                    - clock
                    - creation
                    - referrer
                    - reconciliation
                    - source
                position:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - role
                - position
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - epoch
          - target
          - rule
          - ruleVersion
          - mode
          - action
          - reason
          - detail
          - holds
          - link
          - since
          - wakeAt
          - needsRead
          - needsList
          - radius
          - evidence
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: generate
          epoch:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          trigger:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
          slot:
            type: string
          rule:
            type: string
          action:
            type: string
            enum:
              - none
              - wait
              - hold
              - dry-run
              - look
              - write
          verb:
            anyOf:
              - type: string
                enum:
                  - finalize
                  - release
                  - create
                  - update
                  - status
              - type: "null"
          reason:
            type: string
            enum:
              - in-place
              - not-wanted
              - finalizer-first
              - syncing
              - namespace-missing
              - predecessor
              - unconfirmed
              - downstreams-remain
              - paused
              - kind-blind
              - out-of-view
              - name-taken
              - protected
              - loop
              - template-failed
              - reconcile-failed
              - controller-missing
              - immutable
              - source-missing
              - source-refuses
              - matched
              - missing
              - drifted
              - nothing-owed
          detail:
            type: string
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type:
                  - string
                  - "null"
              resourceVersion:
                type:
                  - string
                  - "null"
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          aim:
            type:
              - string
              - "null"
          change:
            type:
              - string
              - "null"
          ruleInstance:
            anyOf:
              - type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              - type: "null"
          wakeAt:
            anyOf:
              - type: string
                pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
              - type: "null"
          evidence:
            type: array
            items:
              type: object
              properties:
                role:
                  type: string
                  enum:
                    - object
                    - rule
                    - trigger
                    - read
                    - coverage
                    - policy
                    - owner
                    - dependent
                    - list
                    - budget
                    - approval
                    - pause
                    - clock
                    - creation
                    - referrer
                    - reconciliation
                    - source
                position:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
              required:
                - role
                - position
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - epoch
          - trigger
          - slot
          - rule
          - action
          - verb
          - reason
          - detail
          - target
          - aim
          - change
          - ruleInstance
          - wakeAt
          - evidence
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: teardown
          teardown:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          action:
            type: string
            enum:
              - delete
              - hold
          reason:
            type: string
          detail:
            type: string
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - teardown
          - target
          - action
          - reason
          - detail
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: restore
          uid:
            type: string
          by:
            type: object
            properties:
              username:
                type: string
                minLength: 1
                maxLength: 300
              via:
                type: string
                enum:
                  - store
                  - api
                  - token
                  - self
            required:
              - username
              - via
          source:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          write:
            oneOf:
              - type: object
                properties:
                  effect:
                    type: string
                    const: create
                  target:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: "null"
                      resourceVersion:
                        type: "null"
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
                  manifest:
                    type: string
                  manager:
                    type: string
                  sealed:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  copyOf:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                      resourceVersion:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
                required:
                  - effect
                  - target
                  - manifest
              - type: object
                properties:
                  effect:
                    type: string
                    const: patch
                  target:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                      resourceVersion:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
                  patch:
                    type: string
                  subresource:
                    type: string
                    const: status
                  copyOf:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                      resourceVersion:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
                required:
                  - effect
                  - target
                  - patch
          target:
            anyOf:
              - type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: "null"
                  resourceVersion:
                    type: "null"
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              - type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
          action:
            type: string
            enum:
              - write
              - hold
          reason:
            type: string
            enum:
              - requested
              - paused
              - not-deleted
          detail:
            type: string
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - uid
          - by
          - source
          - write
          - target
          - action
          - reason
          - detail
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: release
          by:
            type: object
            properties:
              username:
                type: string
                minLength: 1
                maxLength: 300
              via:
                type: string
                enum:
                  - store
                  - api
                  - token
                  - self
            required:
              - username
              - via
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          finalizers:
            type: array
            items:
              type: string
          action:
            type: string
            const: write
          reason:
            type: string
            const: requested
          detail:
            type: string
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - by
          - target
          - finalizers
          - action
          - reason
          - detail
      - type: object
        properties:
          type:
            type: string
            const: decision
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          basis:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          time:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          controller:
            type: string
            const: reconcile
          epoch:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          rule:
            type: string
          ruleVersion:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          action:
            type: string
            enum:
              - none
              - hold
          reason:
            type: string
            enum:
              - reconciled
              - unmatched
              - threw
              - invalid
              - impure
              - timed-out
              - unreadable
              - other-code
          detail:
            type: string
          reads:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                selector:
                  anyOf:
                    - type: object
                      properties:
                        matchLabels:
                          type: object
                          propertyNames:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                          additionalProperties:
                            type: string
                            maxLength: 317
                        matchExpressions:
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([a-z0-9.-]*[a-z0-9])?[/])?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                              values:
                                maxItems: 1000
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                            required:
                              - key
                              - operator
                            additionalProperties: false
                      additionalProperties: false
                    - type: "null"
              required:
                - kind
                - namespace
                - name
                - selector
          objectDigest:
            type: string
          readsDigest:
            type: string
          outputDigest:
            type:
              - string
              - "null"
          output:
            type:
              - string
              - "null"
          wakeAt:
            anyOf:
              - type: string
                pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
              - type: "null"
        required:
          - type
          - decider
          - basis
          - time
          - controller
          - epoch
          - rule
          - ruleVersion
          - target
          - action
          - reason
          - detail
          - reads
          - objectDigest
          - readsDigest
          - outputDigest
          - output
          - wakeAt
  - oneOf:
      - oneOf:
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: cleanup
              rule:
                type: string
              effect:
                type: string
                const: delete
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              propagation:
                type: string
                enum:
                  - Background
                  - Foreground
                  - Orphan
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - rule
              - effect
              - target
              - propagation
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: cleanup
              rule:
                type: string
              effect:
                type: string
                const: call
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              call:
                type: object
                properties:
                  resource:
                    type: string
                  method:
                    type: string
                    enum:
                      - create
                      - update
                      - remove
                  key:
                    type: string
                  input:
                    type: string
                  confirmed:
                    type:
                      - string
                      - "null"
                required:
                  - resource
                  - method
                  - key
                  - input
                  - confirmed
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - rule
              - effect
              - target
              - call
      - oneOf:
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: generate
              trigger:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
              rule:
                type: string
              change:
                type:
                  - string
                  - "null"
              verb:
                type: string
                enum:
                  - finalize
                  - release
                  - create
                  - update
                  - status
              aim:
                type: string
              template:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              manifest:
                type: string
              effect:
                type: string
                const: create
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: "null"
                  resourceVersion:
                    type: "null"
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              manager:
                type: string
              sealed:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              copyOf:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - trigger
              - rule
              - change
              - verb
              - aim
              - template
              - manifest
              - effect
              - target
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: generate
              trigger:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
              rule:
                type: string
              change:
                type:
                  - string
                  - "null"
              verb:
                type: string
                enum:
                  - finalize
                  - release
                  - create
                  - update
                  - status
              aim:
                type: string
              template:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              manifest:
                type:
                  - string
                  - "null"
              effect:
                type: string
                const: patch
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              patch:
                type: string
              subresource:
                type: string
                const: status
              copyOf:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - trigger
              - rule
              - change
              - verb
              - aim
              - template
              - manifest
              - effect
              - target
              - patch
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: generate
              trigger:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
              rule:
                type: string
              change:
                type:
                  - string
                  - "null"
              verb:
                type: string
                enum:
                  - finalize
                  - release
                  - create
                  - update
                  - status
              aim:
                type: string
              template:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              manifest:
                type:
                  - string
                  - "null"
              effect:
                type: string
                const: call
              target:
                anyOf:
                  - type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: "null"
                      resourceVersion:
                        type: "null"
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
                  - type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                      resourceVersion:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - resourceVersion
              call:
                type: object
                properties:
                  resource:
                    type: string
                  method:
                    type: string
                    enum:
                      - create
                      - update
                      - remove
                  key:
                    type: string
                  input:
                    type: string
                  confirmed:
                    type:
                      - string
                      - "null"
                required:
                  - resource
                  - method
                  - key
                  - input
                  - confirmed
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - trigger
              - rule
              - change
              - verb
              - aim
              - template
              - manifest
              - effect
              - target
              - call
      - type: object
        properties:
          type:
            type: string
            const: attempt
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          decision:
            anyOf:
              - type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              - type: "null"
          uid:
            type: string
          slot:
            type: string
          controller:
            type: string
            const: teardown
          teardown:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          effect:
            type: string
            const: delete
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          propagation:
            type: string
            enum:
              - Background
              - Foreground
              - Orphan
        required:
          - type
          - decider
          - decision
          - uid
          - slot
          - controller
          - teardown
          - effect
          - target
          - propagation
      - oneOf:
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: restore
              by:
                type: object
                properties:
                  username:
                    type: string
                    minLength: 1
                    maxLength: 300
                  via:
                    type: string
                    enum:
                      - store
                      - api
                      - token
                      - self
                required:
                  - username
                  - via
              source:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              effect:
                type: string
                const: create
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: "null"
                  resourceVersion:
                    type: "null"
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              manifest:
                type: string
              manager:
                type: string
              sealed:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              copyOf:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - by
              - source
              - effect
              - target
              - manifest
          - type: object
            properties:
              type:
                type: string
                const: attempt
              decider:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              decision:
                anyOf:
                  - type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  - type: "null"
              uid:
                type: string
              slot:
                type: string
              controller:
                type: string
                const: restore
              by:
                type: object
                properties:
                  username:
                    type: string
                    minLength: 1
                    maxLength: 300
                  via:
                    type: string
                    enum:
                      - store
                      - api
                      - token
                      - self
                required:
                  - username
                  - via
              source:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              effect:
                type: string
                const: patch
              target:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
              patch:
                type: string
              subresource:
                type: string
                const: status
              copyOf:
                type: object
                properties:
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                required:
                  - kind
                  - namespace
                  - name
                  - uid
                  - resourceVersion
            required:
              - type
              - decider
              - decision
              - uid
              - slot
              - controller
              - by
              - source
              - effect
              - target
              - patch
      - type: object
        properties:
          type:
            type: string
            const: attempt
          decider:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          decision:
            anyOf:
              - type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              - type: "null"
          uid:
            type: string
          slot:
            type: string
          controller:
            type: string
            const: release
          by:
            type: object
            properties:
              username:
                type: string
                minLength: 1
                maxLength: 300
              via:
                type: string
                enum:
                  - store
                  - api
                  - token
                  - self
            required:
              - username
              - via
          target:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
          finalizers:
            type: array
            items:
              type: string
          effect:
            type: string
            const: patch
          patch:
            type: string
          subresource:
            type: string
            const: status
          copyOf:
            type: object
            properties:
              kind:
                type: string
              namespace:
                type: string
              name:
                type: string
              uid:
                type: string
              resourceVersion:
                type: string
            required:
              - kind
              - namespace
              - name
              - uid
              - resourceVersion
        required:
          - type
          - decider
          - decision
          - uid
          - slot
          - controller
          - by
          - target
          - finalizers
          - effect
          - patch
  - type: object
    properties:
      type:
        type: string
        const: outcome
      attempt:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      uid:
        type: string
      slot:
        type: string
      result:
        type: string
        enum:
          - deleted
          - terminating
          - done
          - absent
          - conflict
          - failed
          - unrecorded
      written:
        anyOf:
          - type: object
            properties:
              uid:
                type: string
              resourceVersion:
                type: string
              accepted:
                type:
                  - string
                  - "null"
            required:
              - uid
              - resourceVersion
              - accepted
          - type: "null"
      failure:
        anyOf:
          - type: object
            properties:
              reason:
                type: string
                enum:
                  - unreachable
                  - no-reply
                  - unauthorized
                  - forbidden
                  - throttled
                  - denied
                  - invalid
                  - not-served
                  - server-error
                  - malformed
                  - contended
              message:
                type: string
            required:
              - reason
              - message
          - type: "null"
      retryAt:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
    required:
      - type
      - attempt
      - uid
      - slot
      - result
      - written
      - failure
      - retryAt
  - type: object
    properties:
      topic:
        type: string
      isOpen:
        type: boolean
      upTo:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      horizon:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
      type:
        type: string
        const: notification
      receivers:
        type: array
        items:
          type: string
          enum:
            - webhook
            - slack
      message:
        anyOf:
          - type: object
            properties:
              type:
                type: string
              summary:
                type: string
              rule:
                type:
                  - string
                  - "null"
              count:
                type: integer
                minimum: -9007199254740991
                maximum: 9007199254740991
              objects:
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      type: string
                    uid:
                      type: string
                    expiresAt:
                      type: string
                      pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
                  required:
                    - kind
                    - namespace
                    - name
                    - uid
              next:
                type:
                  - string
                  - "null"
            required:
              - type
              - summary
              - rule
              - count
              - objects
              - next
          - type: "null"
    required:
      - topic
      - isOpen
      - upTo
      - horizon
      - type
      - receivers
      - message
  - type: object
    properties:
      type:
        type: string
        const: delivery
      notification:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      receiver:
        type: string
        enum:
          - webhook
          - slack
      result:
        type: string
        enum:
          - delivered
          - failed
          - dropped
      failure:
        anyOf:
          - type: object
            properties:
              reason:
                type: string
                enum:
                  - unreachable
                  - no-reply
                  - unauthorized
                  - forbidden
                  - throttled
                  - denied
                  - invalid
                  - not-served
                  - server-error
                  - malformed
                  - contended
              message:
                type: string
            required:
              - reason
              - message
          - type: "null"
      retryAt:
        anyOf:
          - type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
          - type: "null"
    required:
      - type
      - notification
      - receiver
      - result
      - failure
      - retryAt
  - type: object
    properties:
      type:
        type: string
        const: audit
      auditId:
        type: string
        maxLength: 2000
      verb:
        type: string
        enum:
          - delete
          - deletecollection
          - evict
      resource:
        type: string
        maxLength: 2000
      namespace:
        type: string
        maxLength: 2000
      name:
        type: string
        maxLength: 2000
      uid:
        anyOf:
          - type: string
            maxLength: 2000
          - type: "null"
      labelSelector:
        type: string
        maxLength: 2000
      fieldSelector:
        type: string
        maxLength: 2000
      username:
        type: string
        minLength: 1
        maxLength: 2000
      as:
        anyOf:
          - type: string
            maxLength: 2000
          - type: "null"
      userAgent:
        type: string
        maxLength: 2000
      sourceIp:
        anyOf:
          - type: string
            maxLength: 2000
          - type: "null"
      receivedAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      answeredAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
    required:
      - type
      - auditId
      - verb
      - resource
      - namespace
      - name
      - uid
      - labelSelector
      - fieldSelector
      - username
      - as
      - userAgent
      - sourceIp
      - receivedAt
      - answeredAt
  - type: object
    properties:
      type:
        type: string
        const: pruned
      by:
        anyOf:
          - type: object
            properties:
              username:
                type: string
                minLength: 1
                maxLength: 300
              via:
                type: string
                enum:
                  - store
                  - api
                  - token
                  - self
            required:
              - username
              - via
          - type: "null"
      cut:
        type: object
        properties:
          position:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          hash:
            type: string
          at:
            type: string
            pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
        required:
          - position
          - hash
          - at
      snapshot:
        type: object
        properties:
          version:
            type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          parts:
            type: array
            items:
              type: string
        required:
          - version
          - parts
    required:
      - type
      - by
      - cut
      - snapshot
  - type: object
    properties:
      type:
        type: string
        const: forgotten
      upTo:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      uids:
        type: array
        items:
          type: string
      reads:
        type: array
        items:
          type: string
      lists:
        type: array
        items:
          type: string
      audits:
        type: array
        items:
          type: string
      teardowns:
        type: array
        items:
          type: string
      gaps:
        type: array
        items:
          type: string
    required:
      - type
      - upTo
      - uids
      - reads
      - lists
      - audits
      - teardowns
      - gaps
  - type: object
    properties:
      type:
        type: string
        const: teardown
      decider:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      by:
        type: object
        properties:
          username:
            type: string
            minLength: 1
            maxLength: 300
          via:
            type: string
            enum:
              - store
              - api
              - token
              - self
        required:
          - username
          - via
      sources:
        type: array
        items:
          type: string
      inputDigest:
        type: string
      resumes:
        anyOf:
          - type: integer
            minimum: -9007199254740991
            maximum: 9007199254740991
          - type: "null"
      consent:
        type: string
        enum:
          - shown
          - any
      listedAt:
        type: string
        pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
      survey:
        type: object
        properties:
          wanted:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                key:
                  type: string
                source:
                  type: string
                crd:
                  type:
                    - string
                    - "null"
                dependsOn:
                  type: array
                  items:
                    type: string
                role:
                  type: string
                  enum:
                    - leftover
                    - record
                found:
                  oneOf:
                    - type: object
                      properties:
                        type:
                          type: string
                          const: present
                        occupant:
                          type: object
                          properties:
                            kind:
                              type: string
                            namespace:
                              type: string
                            name:
                              type: string
                            uid:
                              type: string
                            keptBy:
                              type:
                                - string
                                - "null"
                            partOf:
                              anyOf:
                                - type: string
                                  enum:
                                    - bootstrap-rbac
                                    - sexton
                                - type: "null"
                            ownerUids:
                              type: array
                              items:
                                type: string
                            implicitOwner:
                              type:
                                - string
                                - "null"
                            finalizers:
                              type: array
                              items:
                                type: string
                            terminating:
                              type: boolean
                          required:
                            - kind
                            - namespace
                            - name
                            - uid
                            - keptBy
                            - partOf
                            - ownerUids
                            - implicitOwner
                            - finalizers
                            - terminating
                      required:
                        - type
                        - occupant
                    - type: object
                      properties:
                        type:
                          type: string
                          const: absent
                        reason:
                          type: string
                          enum:
                            - not-found
                            - crd-gone
                            - kind-removed
                      required:
                        - type
                        - reason
                    - type: object
                      properties:
                        type:
                          type: string
                          const: failed
                        reason:
                          type: string
                        message:
                          type: string
                      required:
                        - type
                        - reason
                        - message
                pinned:
                  type:
                    - string
                    - "null"
                awaited:
                  type: array
                  items:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                needs:
                  type: array
                  items:
                    type: string
                belongsTo:
                  type: array
                  items:
                    type: string
              required:
                - kind
                - namespace
                - name
                - key
                - source
                - crd
                - dependsOn
                - found
                - pinned
                - awaited
                - needs
                - belongsTo
          surroundings:
            type: object
            properties:
              occupants:
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      type: string
                    namespace:
                      type: string
                    name:
                      type: string
                    uid:
                      type: string
                    keptBy:
                      type:
                        - string
                        - "null"
                    partOf:
                      anyOf:
                        - type: string
                          enum:
                            - bootstrap-rbac
                            - sexton
                        - type: "null"
                    ownerUids:
                      type: array
                      items:
                        type: string
                    implicitOwner:
                      type:
                        - string
                        - "null"
                    finalizers:
                      type: array
                      items:
                        type: string
                    terminating:
                      type: boolean
                  required:
                    - kind
                    - namespace
                    - name
                    - uid
                    - keptBy
                    - partOf
                    - ownerUids
                    - implicitOwner
                    - finalizers
                    - terminating
              definitions:
                type: object
                propertyNames:
                  type: string
                additionalProperties:
                  type: string
              failures:
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      type: string
                    namespace:
                      type: string
                    reason:
                      type: string
                      enum:
                        - unreachable
                        - no-reply
                        - unauthorized
                        - forbidden
                        - throttled
                        - denied
                        - invalid
                        - not-served
                        - server-error
                        - malformed
                        - contended
                    message:
                      type: string
                  required:
                    - kind
                    - namespace
                    - reason
                    - message
              undiscoveredGroups:
                type: array
                items:
                  type: string
            required:
              - occupants
              - definitions
              - failures
              - undiscoveredGroups
          protection:
            type: object
            properties:
              protect:
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      type:
                        - string
                        - "null"
                    namespace:
                      type:
                        - string
                        - "null"
                    name:
                      type:
                        - string
                        - "null"
                  required:
                    - kind
                    - namespace
                    - name
              unprotect:
                type: array
                items:
                  type: object
                  properties:
                    kind:
                      type:
                        - string
                        - "null"
                    namespace:
                      type:
                        - string
                        - "null"
                    name:
                      type:
                        - string
                        - "null"
                  required:
                    - kind
                    - namespace
                    - name
              home:
                type:
                  - string
                  - "null"
              skipLists:
                type: array
                items:
                  type: string
            required:
              - protect
              - unprotect
              - home
              - skipLists
          installations:
            type: array
            items:
              type: string
          finalizations:
            type: array
            items:
              type: object
              properties:
                controllers:
                  type: array
                  items:
                    type: string
                objects:
                  type: array
                  items:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                      finalizers:
                        type: array
                        items:
                          type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
                      - finalizers
                failure:
                  type:
                    - string
                    - "null"
              required:
                - controllers
                - objects
                - failure
          mayStrand:
            type: boolean
        required:
          - wanted
          - surroundings
          - protection
          - installations
          - finalizations
          - mayStrand
      plan:
        type: object
        properties:
          steps:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                uid:
                  type:
                    - string
                    - "null"
                action:
                  type: string
                  enum:
                    - delete
                    - keep
                    - absent
                    - replaced
                    - fail
                reason:
                  type: string
                detail:
                  type: string
                source:
                  type:
                    - string
                    - "null"
                stage:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                wave:
                  anyOf:
                    - type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    - type: "null"
                awaits:
                  type: array
                  items:
                    type: object
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                      uid:
                        type: string
                    required:
                      - kind
                      - namespace
                      - name
                      - uid
              required:
                - kind
                - namespace
                - name
                - uid
                - action
                - reason
                - detail
                - source
                - stage
                - wave
                - awaits
          extras:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                uid:
                  type: string
                container:
                  type: string
              required:
                - kind
                - namespace
                - name
                - uid
                - container
          dependents:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                uid:
                  type: string
              required:
                - kind
                - namespace
                - name
                - uid
          leftWithFinalizers:
            type: array
            items:
              type: object
              properties:
                kind:
                  type: string
                namespace:
                  type: string
                name:
                  type: string
                uid:
                  type: string
                finalizers:
                  type: array
                  items:
                    type: string
                isStranded:
                  type: boolean
              required:
                - kind
                - namespace
                - name
                - uid
                - finalizers
                - isStranded
        required:
          - steps
          - extras
          - dependents
          - leftWithFinalizers
    required:
      - type
      - decider
      - by
      - sources
      - inputDigest
      - resumes
      - consent
      - listedAt
      - survey
      - plan
  - type: object
    properties:
      type:
        type: string
        const: teardown-wave
      decider:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      teardown:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      wave:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      lookAround:
        anyOf:
          - type: object
            properties:
              listedAt:
                type: string
                pattern: ^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$
              surroundings:
                type: object
                properties:
                  occupants:
                    type: array
                    items:
                      type: object
                      properties:
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        uid:
                          type: string
                        keptBy:
                          type:
                            - string
                            - "null"
                        partOf:
                          anyOf:
                            - type: string
                              enum:
                                - bootstrap-rbac
                                - sexton
                            - type: "null"
                        ownerUids:
                          type: array
                          items:
                            type: string
                        implicitOwner:
                          type:
                            - string
                            - "null"
                        finalizers:
                          type: array
                          items:
                            type: string
                        terminating:
                          type: boolean
                      required:
                        - kind
                        - namespace
                        - name
                        - uid
                        - keptBy
                        - partOf
                        - ownerUids
                        - implicitOwner
                        - finalizers
                        - terminating
                  definitions:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties:
                      type: string
                  failures:
                    type: array
                    items:
                      type: object
                      properties:
                        kind:
                          type: string
                        namespace:
                          type: string
                        reason:
                          type: string
                          enum:
                            - unreachable
                            - no-reply
                            - unauthorized
                            - forbidden
                            - throttled
                            - denied
                            - invalid
                            - not-served
                            - server-error
                            - malformed
                            - contended
                        message:
                          type: string
                      required:
                        - kind
                        - namespace
                        - reason
                        - message
                  undiscoveredGroups:
                    type: array
                    items:
                      type: string
                required:
                  - occupants
                  - definitions
                  - failures
                  - undiscoveredGroups
              holds:
                type: array
                items:
                  type: object
                  properties:
                    reason:
                      type: string
                    detail:
                      type: string
                    uid:
                      type: string
                  required:
                    - reason
                    - detail
                    - uid
            required:
              - listedAt
              - surroundings
              - holds
          - type: "null"
      deadWebhooks:
        type: array
        items:
          type: string
    required:
      - type
      - decider
      - teardown
      - wave
      - lookAround
      - deadWebhooks
  - type: object
    properties:
      type:
        type: string
        const: teardown-ended
      teardown:
        type: integer
        minimum: -9007199254740991
        maximum: 9007199254740991
      result:
        type: string
        enum:
          - done
          - failed
          - paused
          - timed-out
          - interrupted
      outcomes:
        type: array
        items:
          type: object
          properties:
            reason:
              type: string
            detail:
              type: string
            uid:
              type: string
            outcome:
              type: string
              enum:
                - deleted
                - presumed-deleted
                - already-absent
                - kept
                - replaced
                - terminating
                - held
                - failed
                - not-started
          required:
            - reason
            - detail
            - uid
            - outcome
    required:
      - type
      - teardown
      - result
      - outcomes
