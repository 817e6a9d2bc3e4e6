---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cleanuprules.sexton.dev
spec:
  group: sexton.dev
  scope: Cluster
  names:
    kind: CleanupRule
    plural: cleanuprules
    singular: cleanuprule
    categories:
      - sexton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Mode
          type: string
          jsonPath: .spec.mode
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Tripped
          type: string
          jsonPath: .status.conditions[?(@.type=="Tripped")].status
        - name: Pending
          type: integer
          jsonPath: .status.counts.pending
        - name: Dry-Run
          type: integer
          jsonPath: .status.counts.dryRun
        - name: Held
          type: integer
          jsonPath: .status.counts.held
        - name: Deleted
          type: integer
          jsonPath: .status.counts.deleted
        - name: Failing
          type: integer
          jsonPath: .status.counts.failing
          priority: 1
        - name: Kinds
          type: string
          jsonPath: .spec.match.kinds
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Tells Sexton which objects to delete, and when.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                mode:
                  default: DryRun
                  description: DryRun decides and records, and never writes. Enforce deletes.
                  type: string
                  enum:
                    - DryRun
                    - Enforce
                  nullable: true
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
                        nullable: true
                      description: Kinds, spelled as for kubectl. In a CleanupRule, * is every watched kind but Namespaces, CRDs, claims and volumes.
                      nullable: true
                    namespaces:
                      description: Namespace names, in which * stands for any text. They match a Namespace by its own name, and no other cluster-scoped object.
                      minItems: 1
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9*-]+$
                        nullable: true
                      nullable: true
                    namespaceSelector:
                      description: A selector on the labels of the Namespace that an object is in.
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 317
                            nullable: true
                          nullable: true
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
                                nullable: true
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                nullable: true
                              values:
                                maxItems: 1000
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  nullable: true
                                nullable: true
                            required:
                              - key
                              - operator
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    selector:
                      description: A label selector, with matchLabels and matchExpressions.
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 317
                            nullable: true
                          nullable: true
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
                                nullable: true
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                nullable: true
                              values:
                                maxItems: 1000
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  nullable: true
                                nullable: true
                            required:
                              - key
                              - operator
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    condition:
                      description: CEL over "object" that must be true. If it fails, Sexton leaves the object alone.
                      type: string
                      minLength: 1
                      maxLength: 4096
                      nullable: true
                  required:
                    - kinds
                  description: The objects that the rule applies to. Every part must match.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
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
                          nullable: true
                        kind:
                          description: 'For Expression: CEL over "object" that gives the kind. For Selector: the kind.'
                          type: string
                          minLength: 1
                          maxLength: 4096
                          nullable: true
                        namespace:
                          description: "For Expression and Selector: the namespace. Default: the object's own."
                          type: string
                          minLength: 1
                          maxLength: 4096
                          nullable: true
                        name:
                          description: "For Expression: CEL that gives the name, or null if the object has no trigger."
                          type: string
                          minLength: 1
                          maxLength: 4096
                          nullable: true
                        uid:
                          description: "For Expression: CEL that gives the uid, or null to go by the name."
                          type: string
                          minLength: 1
                          maxLength: 4096
                          nullable: true
                        matchLabels:
                          description: 'For Selector: the labels of the trigger. A value can hold CEL placeholders over "object".'
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 4096
                            nullable: true
                          nullable: true
                      required:
                        - from
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    expired:
                      description: Delete an object once its time is up. Set exactly one of after, at and from.
                      type: object
                      properties:
                        after:
                          description: Delete it at this age, counted from creationTimestamp.
                          type: string
                          pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                          nullable: true
                        from:
                          description: Delete it at the TTL or the date in its own annotations or labels.
                          type: string
                          enum:
                            - Metadata
                          nullable: true
                        at:
                          description: CEL over "object" that gives a timestamp, or null for not yet.
                          type: string
                          minLength: 1
                          maxLength: 4096
                          nullable: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    unused:
                      description: Delete an object once nothing refers to it any more.
                      type: object
                      properties:
                        for:
                          type: string
                          pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                          description: How long nothing must have referred to it.
                          nullable: true
                      required:
                        - for
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                  description: When to delete them. Set exactly one of triggerGone, expired and unused.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                grace:
                  default: 60s
                  description: How long the condition must hold before the deletion.
                  type: string
                  pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                  nullable: true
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
                      nullable: true
                    per:
                      default: 10m
                      description: How far back deletions are counted.
                      type: string
                      pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                      nullable: true
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                deleteControlled:
                  default: false
                  description: Also delete objects whose controlling owner still exists.
                  type: boolean
                  nullable: true
                propagation:
                  default: Background
                  description: What Kubernetes does with dependents, as for kubectl delete --cascade.
                  type: string
                  enum:
                    - Background
                    - Foreground
                    - Orphan
                  nullable: true
              required:
                - match
                - when
              nullable: true
              x-kubernetes-preserve-unknown-fields: true
              x-kubernetes-validations:
                - rule: "[has(self.when.triggerGone), has(self.when.expired), has(self.when.unused)].exists_one(given, given)"
                  message: set exactly one of when.triggerGone, when.expired and when.unused
                - rule: "!has(self.when.expired) || [has(self.when.expired.after), has(self.when.expired.at), has(self.when.expired.from)].exists_one(given, given)"
                  message: set exactly one of when.expired.after, when.expired.at and when.expired.from
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: The generation of the rule that this status is about.
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      lastTransitionTime:
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                  description: Ready is true while the rule is in force. Tripped is true while it is over its budget.
                counts:
                  type: object
                  properties:
                    pending:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    dryRun:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    held:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    failing:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    terminating:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    deleted:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    alreadyAbsent:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  required:
                    - pending
                    - dryRun
                    - held
                    - failing
                    - terminating
                    - deleted
                    - alreadyAbsent
                  description: Deletions in each state. "deleted" and "alreadyAbsent" count from the start of the log.
                generated:
                  description: "For a GenerateRule: how many of the objects that it wants are in each state."
                  type: object
                  properties:
                    inPlace:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    pending:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    dryRun:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    held:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    failing:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  required:
                    - inPlace
                    - pending
                    - dryRun
                    - held
                    - failing
              required:
                - observedGeneration
                - conditions
                - counts
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: generaterules.sexton.dev
spec:
  group: sexton.dev
  scope: Cluster
  names:
    kind: GenerateRule
    plural: generaterules
    singular: generaterule
    categories:
      - sexton
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Mode
          type: string
          jsonPath: .spec.mode
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Tripped
          type: string
          jsonPath: .status.conditions[?(@.type=="Tripped")].status
        - name: In-Place
          type: integer
          jsonPath: .status.generated.inPlace
        - name: Dry-Run
          type: integer
          jsonPath: .status.generated.dryRun
        - name: Held
          type: integer
          jsonPath: .status.generated.held
        - name: Failing
          type: integer
          jsonPath: .status.generated.failing
        - name: Deleted
          type: integer
          jsonPath: .status.counts.deleted
          priority: 1
        - name: Kinds
          type: string
          jsonPath: .spec.match.kinds
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Tells Sexton which objects to keep for each trigger.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                mode:
                  default: DryRun
                  description: DryRun decides and records, and never writes. Enforce acts.
                  type: string
                  enum:
                    - DryRun
                    - Enforce
                  nullable: true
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
                        nullable: true
                      description: Kinds, spelled as for kubectl. In a CleanupRule, * is every watched kind but Namespaces, CRDs, claims and volumes.
                      nullable: true
                    namespaces:
                      description: Namespace names, in which * stands for any text. They match a Namespace by its own name, and no other cluster-scoped object.
                      minItems: 1
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9*-]+$
                        nullable: true
                      nullable: true
                    namespaceSelector:
                      description: A selector on the labels of the Namespace that an object is in.
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 317
                            nullable: true
                          nullable: true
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
                                nullable: true
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                nullable: true
                              values:
                                maxItems: 1000
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  nullable: true
                                nullable: true
                            required:
                              - key
                              - operator
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    selector:
                      description: A label selector, with matchLabels and matchExpressions.
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 317
                            nullable: true
                          nullable: true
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
                                nullable: true
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                nullable: true
                              values:
                                maxItems: 1000
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  nullable: true
                                nullable: true
                            required:
                              - key
                              - operator
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    condition:
                      description: CEL over "object" that must be true. If it fails, Sexton leaves the object alone.
                      type: string
                      minLength: 1
                      maxLength: 4096
                      nullable: true
                  required:
                    - kinds
                  description: The triggers, which are the objects to generate for. Every part must match.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                generate:
                  default: []
                  description: Manifests of the objects to create for each trigger. A value can hold CEL placeholders over "trigger".
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      apiVersion:
                        type: string
                        minLength: 1
                        maxLength: 317
                        nullable: true
                      kind:
                        type: string
                        minLength: 1
                        maxLength: 63
                        nullable: true
                      metadata:
                        type: object
                        properties:
                          name:
                            type: string
                            minLength: 1
                            nullable: true
                          namespace:
                            type: string
                            minLength: 1
                            nullable: true
                        required:
                          - name
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - apiVersion
                      - kind
                      - metadata
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  nullable: true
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
                        nullable: true
                      namespace:
                        type: string
                        pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                        description: The source's namespace.
                        nullable: true
                      name:
                        type: string
                        minLength: 1
                        maxLength: 253
                        description: The source's name, which each copy gets too.
                        nullable: true
                    required:
                      - kind
                      - namespace
                      - name
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                onRuleDelete:
                  default: Orphan
                  description: Whether the generated objects stay or are deleted when the rule is removed.
                  type: string
                  enum:
                    - Orphan
                    - Delete
                  nullable: true
                grace:
                  default: 0s
                  description: How long to wait before deleting a generated object that is no longer wanted.
                  type: string
                  pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                  nullable: true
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
                      nullable: true
                    per:
                      default: 10m
                      description: How far back deletions are counted.
                      type: string
                      pattern: ^(0|(([0-9]{1,9}([.][0-9]{1,9})?|[.][0-9]{1,9}) ?(ms|m|[sShHdDwW]) ?){1,6})$
                      nullable: true
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                deleteControlled:
                  default: false
                  description: Also delete objects whose controlling owner still exists.
                  type: boolean
                  nullable: true
                propagation:
                  default: Background
                  description: What Kubernetes does with dependents, as for kubectl delete --cascade.
                  type: string
                  enum:
                    - Background
                    - Foreground
                    - Orphan
                  nullable: true
              required:
                - match
              nullable: true
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                  description: The generation of the rule that this status is about.
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      lastTransitionTime:
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                  description: Ready is true while the rule is in force. Tripped is true while it is over its budget.
                counts:
                  type: object
                  properties:
                    pending:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    dryRun:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    held:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    failing:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    terminating:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    deleted:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    alreadyAbsent:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  required:
                    - pending
                    - dryRun
                    - held
                    - failing
                    - terminating
                    - deleted
                    - alreadyAbsent
                  description: Deletions in each state. "deleted" and "alreadyAbsent" count from the start of the log.
                generated:
                  description: "For a GenerateRule: how many of the objects that it wants are in each state."
                  type: object
                  properties:
                    inPlace:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    pending:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    dryRun:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    held:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                    failing:
                      type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
                  required:
                    - inPlace
                    - pending
                    - dryRun
                    - held
                    - failing
              required:
                - observedGeneration
                - conditions
                - counts
