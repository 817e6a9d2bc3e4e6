openapi: 3.1.0
info:
  title: Sexton
  version: any
servers:
  - url: /api/v1
security:
  - token: []
  - {}
paths:
  /status:
    get:
      operationId: status
      summary: Whether Sexton can be trusted right now
      parameters: []
      responses:
        "200":
          description: Whether Sexton can be trusted right now
          content:
            application/json:
              schema:
                type: object
                properties:
                  healthy:
                    type: boolean
                  paused:
                    anyOf:
                      - type: object
                        properties:
                          at:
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
                          note:
                            type:
                              - string
                              - "null"
                        required:
                          - at
                          - by
                          - note
                      - type: "null"
                  at:
                    type: string
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  headHash:
                    type: string
                  pruned:
                    anyOf:
                      - type: object
                        properties:
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          at:
                            type: string
                        required:
                          - position
                          - at
                      - type: "null"
                  cluster:
                    anyOf:
                      - type: object
                        properties:
                          server:
                            type: string
                          uid:
                            type:
                              - string
                              - "null"
                          epoch:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          epochAt:
                            type: string
                          namespaces:
                            type: array
                            items:
                              type: string
                          missingNamespaces:
                            type: array
                            items:
                              type: string
                          ignored:
                            type: array
                            items:
                              type: string
                        required:
                          - server
                          - uid
                          - epoch
                          - epochAt
                          - namespaces
                          - missingNamespaces
                          - ignored
                      - type: "null"
                  leaders:
                    type: array
                    items:
                      type: object
                      properties:
                        role:
                          type: string
                        state:
                          type: string
                        process:
                          type: string
                        heartbeatAt:
                          type: string
                      required:
                        - role
                        - state
                        - process
                        - heartbeatAt
                  lag:
                    type: object
                    properties:
                      projections:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      planner:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    required:
                      - projections
                      - planner
                  work:
                    type: object
                    properties:
                      waiting:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      oldestAgeSeconds:
                        type:
                          - number
                          - "null"
                    required:
                      - waiting
                      - oldestAgeSeconds
                  open:
                    type: array
                    items:
                      type: object
                      properties:
                        rule:
                          type:
                            - string
                            - "null"
                        state:
                          type: string
                        count:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - rule
                        - state
                        - count
                  dryRunRules:
                    type: array
                    items:
                      type: string
                  outcomes:
                    type: array
                    items:
                      type: object
                      properties:
                        rule:
                          type:
                            - string
                            - "null"
                        outcome:
                          type: string
                        count:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - rule
                        - outcome
                        - count
                  rules:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        kind:
                          type: string
                        removed:
                          type: boolean
                        version:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        source:
                          type: string
                        mode:
                          type:
                            - string
                            - "null"
                        kinds:
                          type: array
                          items:
                            type: string
                        problem:
                          type:
                            - string
                            - "null"
                        budget:
                          anyOf:
                            - type: object
                              properties:
                                max:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                per:
                                  type: string
                                used:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                tripped:
                                  type: boolean
                              required:
                                - max
                                - per
                                - used
                                - tripped
                            - type: "null"
                        hidesClusterRule:
                          type: boolean
                      required:
                        - name
                        - kind
                        - removed
                        - version
                        - source
                        - mode
                        - kinds
                        - problem
                        - budget
                        - hidesClusterRule
                  generation:
                    type: object
                    properties:
                      downstreams:
                        type: array
                        items:
                          type: object
                          properties:
                            rule:
                              type: string
                            state:
                              type: string
                            count:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                          required:
                            - rule
                            - state
                            - count
                      waitingCount:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      waiting:
                        type: array
                        items:
                          type: object
                          properties:
                            uid:
                              type:
                                - string
                                - "null"
                            group:
                              type: string
                            kind:
                              type: string
                            namespace:
                              type: string
                            name:
                              type: string
                            rule:
                              type: string
                            since:
                              type: string
                            reason:
                              type: string
                            detail:
                              type: string
                          required:
                            - uid
                            - group
                            - kind
                            - namespace
                            - name
                            - rule
                            - since
                            - reason
                            - detail
                    required:
                      - downstreams
                      - waitingCount
                      - waiting
                  kinds:
                    type: array
                    items:
                      type: object
                      properties:
                        group:
                          type: string
                        kind:
                          type: string
                        state:
                          type: string
                        reason:
                          type:
                            - string
                            - "null"
                        message:
                          type:
                            - string
                            - "null"
                        missingVerbs:
                          type: array
                          items:
                            type: string
                        namespaces:
                          type: array
                          items:
                            type: string
                        since:
                          type: string
                        ageSeconds:
                          type:
                            - number
                            - "null"
                      required:
                        - group
                        - kind
                        - state
                        - reason
                        - message
                        - missingVerbs
                        - namespaces
                        - since
                        - ageSeconds
                  problems:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                        next:
                          type: string
                      required:
                        - code
                        - message
                        - next
                  notices:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                        next:
                          type: string
                      required:
                        - code
                        - message
                        - next
                  rbac:
                    type: array
                    items:
                      type: object
                      propertyNames:
                        type: string
                      additionalProperties: {}
                  caller:
                    type: object
                    properties:
                      username:
                        type: string
                      mayViewAll:
                        type: boolean
                      mayViewRules:
                        type: boolean
                      mayPause:
                        type: boolean
                    required:
                      - username
                      - mayViewAll
                      - mayViewRules
                      - mayPause
                required:
                  - healthy
                  - paused
                  - at
                  - position
                  - headHash
                  - pruned
                  - cluster
                  - leaders
                  - lag
                  - work
                  - open
                  - dryRunRules
                  - outcomes
                  - rules
                  - generation
                  - kinds
                  - problems
                  - notices
                  - rbac
        default:
          $ref: "#/components/responses/error"
  /deletions:
    get:
      operationId: deletions
      summary: What was deleted, and what is about to be
      parameters:
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: state
          in: query
          required: false
          schema:
            description: One state, or several with commas between
            type: string
            maxLength: 2000
        - name: rule
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: name
          in: query
          required: false
          schema:
            description: A part of the name
            type: string
            maxLength: 2000
        - name: actor
          in: query
          required: false
          schema:
            description: A part of the name of whoever chose to delete it
            type: string
            maxLength: 2000
        - name: after
          in: query
          required: false
          schema:
            description: Only what has changed state since this position
            type: integer
            minimum: 0
            maximum: 9007199254740991
        - name: since
          in: query
          required: false
          schema:
            description: A time, or a duration before now
            type: string
            maxLength: 2000
        - name: until
          in: query
          required: false
          schema:
            description: A time, or a duration before now
            type: string
            maxLength: 2000
        - name: causes
          in: query
          required: false
          schema:
            description: Also say where each began
            type: boolean
        - name: cascade
          in: query
          required: false
          schema:
            description: With `actor`, also what followed from that user's deletions
            type: boolean
        - name: limit
          in: query
          required: false
          schema:
            type: integer
            minimum: 1
            maximum: 100000
        - name: cursor
          in: query
          required: false
          schema:
            description: The `next` of the page before
            type: string
            maxLength: 2000
      responses:
        "200":
          description: What was deleted, and what is about to be
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        causes:
                          type: array
                          items:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                              link:
                                type: string
                                enum:
                                  - trigger
                                  - owner
                                  - foreground-owner
                                  - namespace
                                  - crd
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                              - link
                        causesTruncated:
                          type: boolean
                        teardown:
                          anyOf:
                            - type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            - type: "null"
                        between:
                          anyOf:
                            - type: object
                              properties:
                                from:
                                  type:
                                    - string
                                    - "null"
                                to:
                                  type: string
                              required:
                                - from
                                - to
                            - type: "null"
                        goneVersion:
                          type:
                            - string
                            - "null"
                        referrerCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                  next:
                    type:
                      - string
                      - "null"
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - next
                  - position
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /transitions:
    get:
      operationId: transitions
      summary: Every change of a deletion's state, in order
      parameters:
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: state
          in: query
          required: false
          schema:
            description: One state, or several with commas between
            type: string
            maxLength: 2000
        - name: rule
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: name
          in: query
          required: false
          schema:
            description: A part of the name
            type: string
            maxLength: 2000
        - name: actor
          in: query
          required: false
          schema:
            description: A part of the name of whoever chose to delete it
            type: string
            maxLength: 2000
        - name: after
          in: query
          required: false
          schema:
            description: Only what has changed state since this position
            type: integer
            minimum: 0
            maximum: 9007199254740991
      responses:
        "200":
          description: Every change of a deletion's state, in order
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  more:
                    type: boolean
                  gap:
                    type:
                      - string
                      - "null"
                required:
                  - items
                  - position
                  - more
                  - gap
        default:
          $ref: "#/components/responses/error"
  /timeline:
    get:
      operationId: timeline
      summary: Deletions over time, and the gaps in the record
      parameters:
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: state
          in: query
          required: false
          schema:
            description: One state, or several with commas between
            type: string
            maxLength: 2000
        - name: rule
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: name
          in: query
          required: false
          schema:
            description: A part of the name
            type: string
            maxLength: 2000
        - name: since
          in: query
          required: false
          schema:
            description: A time, or a duration before now
            type: string
            maxLength: 2000
        - name: until
          in: query
          required: false
          schema:
            description: A time, or a duration before now
            type: string
            maxLength: 2000
      responses:
        "200":
          description: Deletions over time, and the gaps in the record
          content:
            application/json:
              schema:
                type: object
                properties:
                  from:
                    type: string
                  to:
                    type: string
                  stepMs:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  slices:
                    type: array
                    items:
                      type: object
                      properties:
                        at:
                          type: string
                        counts:
                          type: object
                          propertyNames:
                            type: string
                          additionalProperties:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                      required:
                        - at
                        - counts
                  gaps:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        kind:
                          type:
                            - string
                            - "null"
                        from:
                          type: string
                        to:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - kind
                        - from
                        - to
                        - message
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - from
                  - to
                  - stepMs
                  - slices
                  - gaps
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /rules:
    get:
      operationId: rules
      summary: The rules, as YAML
      parameters: []
      responses:
        "200":
          description: The rules, as YAML
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        kind:
                          type: string
                        version:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        at:
                          type: string
                        yaml:
                          type:
                            - string
                            - "null"
                        written:
                          type:
                            - string
                            - "null"
                      required:
                        - name
                        - kind
                        - version
                        - at
                        - yaml
                        - written
                required:
                  - items
        default:
          $ref: "#/components/responses/error"
  /generated:
    get:
      operationId: generated
      summary: What the GenerateRules want
      parameters:
        - name: rule
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: state
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: limit
          in: query
          required: false
          schema:
            type: integer
            minimum: 1
            maximum: 100000
        - name: cursor
          in: query
          required: false
          schema:
            description: The `next` of the page before
            type: string
            maxLength: 2000
      responses:
        "200":
          description: What the GenerateRules want
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        subject:
                          type: string
                          enum:
                            - downstream
                            - finalizer
                            - rule
                            - status
                        trigger:
                          type: object
                          properties:
                            uid:
                              type:
                                - string
                                - "null"
                            group:
                              type: string
                            kind:
                              type: string
                            namespace:
                              type: string
                            name:
                              type: string
                          required:
                            - uid
                            - group
                            - kind
                            - namespace
                            - name
                        rule:
                          type: string
                        state:
                          type: string
                        verb:
                          type:
                            - string
                            - "null"
                        reason:
                          type: string
                        detail:
                          type: string
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - subject
                        - trigger
                        - rule
                        - state
                        - verb
                        - reason
                        - detail
                        - at
                        - position
                  next:
                    type:
                      - string
                      - "null"
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - next
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /search:
    get:
      operationId: search
      summary: The objects with some text in their names
      parameters:
        - name: name
          in: query
          required: true
          schema:
            type: string
            maxLength: 2000
            description: A part of the name
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: limit
          in: query
          required: false
          schema:
            type: integer
            minimum: 1
            maximum: 100000
        - name: cursor
          in: query
          required: false
          schema:
            description: The `next` of the page before
            type: string
            maxLength: 2000
      responses:
        "200":
          description: The objects with some text in their names
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        goneAt:
                          type:
                            - string
                            - "null"
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - goneAt
                        - position
                  next:
                    type:
                      - string
                      - "null"
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - next
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /why:
    get:
      operationId: why
      summary: Why an object is gone, or is still there
      parameters:
        - name: object
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: "`KIND/NAME`, or a uid"
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
      responses:
        "200":
          description: Why an object is gone, or is still there
          content:
            application/json:
              schema:
                type: object
                properties:
                  uid:
                    type: string
                  group:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  state:
                    type: string
                  reason:
                    type: string
                  detail:
                    type: string
                  rule:
                    type:
                      - string
                      - "null"
                  at:
                    type: string
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  summary:
                    type: string
                  ruleVersion:
                    anyOf:
                      - type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      - type: "null"
                  holds:
                    type: array
                    items:
                      type: string
                  blastRadius:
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
                  owners:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        controller:
                          type: boolean
                        state:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - controller
                        - state
                  referrers:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                  referrerCount:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  causes:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        link:
                          type: string
                          enum:
                            - trigger
                            - owner
                            - foreground-owner
                            - namespace
                            - crd
                        certainty:
                          type: string
                          enum:
                            - recorded
                            - inferred
                        at:
                          type:
                            - string
                            - "null"
                        between:
                          anyOf:
                            - type: object
                              properties:
                                from:
                                  type:
                                    - string
                                    - "null"
                                to:
                                  type: string
                              required:
                                - from
                                - to
                            - type: "null"
                        rule:
                          type:
                            - string
                            - "null"
                        teardown:
                          anyOf:
                            - type: object
                              properties:
                                position:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                at:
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
                                sources:
                                  type: array
                                  items:
                                    type: string
                                result:
                                  type:
                                    - string
                                    - "null"
                                outcome:
                                  type:
                                    - string
                                    - "null"
                                reason:
                                  type: string
                                detail:
                                  type: string
                              required:
                                - position
                                - at
                                - by
                                - sources
                                - result
                                - outcome
                                - reason
                                - detail
                            - type: "null"
                        actor:
                          anyOf:
                            - type: object
                              properties:
                                username:
                                  type: string
                                source:
                                  type: string
                                  enum:
                                    - audit
                                    - teardown
                                certainty:
                                  type: string
                                  enum:
                                    - recorded
                                    - inferred
                                as:
                                  type:
                                    - string
                                    - "null"
                                verb:
                                  type: string
                                userAgent:
                                  type:
                                    - string
                                    - "null"
                                sourceIp:
                                  type:
                                    - string
                                    - "null"
                                at:
                                  type: string
                                position:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                              required:
                                - username
                                - source
                                - certainty
                                - as
                                - verb
                                - userAgent
                                - sourceIp
                                - at
                                - position
                            - type: "null"
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - link
                        - certainty
                        - at
                        - between
                        - rule
                        - teardown
                        - actor
                  causesTruncated:
                    type: boolean
                  between:
                    anyOf:
                      - type: object
                        properties:
                          from:
                            type:
                              - string
                              - "null"
                          to:
                            type: string
                        required:
                          - from
                          - to
                      - type: "null"
                  requestedAt:
                    type:
                      - string
                      - "null"
                  mechanism:
                    anyOf:
                      - type: string
                        enum:
                          - rollout
                          - scale-down
                          - history-limit
                          - job-ttl
                          - claim-retention
                          - eviction
                          - preemption
                          - node-gone
                          - invalid-owner
                          - helm
                          - gitops-prune
                      - type: "null"
                  mechanismDetail:
                    anyOf:
                      - type: object
                        properties:
                          certainty:
                            type: string
                            const: inferred
                          object:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                          summary:
                            type: string
                          edit:
                            anyOf:
                              - type: object
                                properties:
                                  uid:
                                    type:
                                      - string
                                      - "null"
                                  group:
                                    type: string
                                  kind:
                                    type: string
                                  namespace:
                                    type: string
                                  name:
                                    type: string
                                  position:
                                    type: integer
                                    minimum: -9007199254740991
                                    maximum: 9007199254740991
                                  at:
                                    type: string
                                  managers:
                                    type: array
                                    items:
                                      type: string
                                  fields:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        path:
                                          type: string
                                        before:
                                          type:
                                            - string
                                            - "null"
                                        after:
                                          type:
                                            - string
                                            - "null"
                                        managers:
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - path
                                        - before
                                        - after
                                        - managers
                                required:
                                  - uid
                                  - group
                                  - kind
                                  - namespace
                                  - name
                                  - position
                                  - at
                                  - managers
                                  - fields
                              - type: "null"
                          evidence:
                            type: array
                            items:
                              type: object
                              properties:
                                uid:
                                  type:
                                    - string
                                    - "null"
                                group:
                                  type: string
                                kind:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                                position:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                at:
                                  type: string
                              required:
                                - uid
                                - group
                                - kind
                                - namespace
                                - name
                                - position
                                - at
                        required:
                          - certainty
                          - object
                          - summary
                          - edit
                          - evidence
                      - type: "null"
                  blockers:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        reason:
                          type: string
                          enum:
                            - finalizer
                            - api-unavailable
                            - dead-webhook
                            - in-use
                            - node-down
                            - shutting-down
                            - not-deleted
                            - unseen
                        finalizers:
                          type: array
                          items:
                            type: string
                        via:
                          type: array
                          items:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                        detail:
                          type: string
                        managers:
                          type: array
                          items:
                            type: string
                        controller:
                          anyOf:
                            - type: object
                              properties:
                                uid:
                                  type:
                                    - string
                                    - "null"
                                group:
                                  type: string
                                kind:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                                state:
                                  type: string
                                  enum:
                                    - running
                                    - down
                                    - gone
                                goneAt:
                                  type:
                                    - string
                                    - "null"
                                deletedBy:
                                  anyOf:
                                    - type: object
                                      properties:
                                        username:
                                          type: string
                                        source:
                                          type: string
                                          enum:
                                            - audit
                                            - teardown
                                        certainty:
                                          type: string
                                          enum:
                                            - recorded
                                            - inferred
                                        as:
                                          type:
                                            - string
                                            - "null"
                                        verb:
                                          type: string
                                        userAgent:
                                          type:
                                            - string
                                            - "null"
                                        sourceIp:
                                          type:
                                            - string
                                            - "null"
                                        at:
                                          type: string
                                        position:
                                          type: integer
                                          minimum: -9007199254740991
                                          maximum: 9007199254740991
                                      required:
                                        - username
                                        - source
                                        - certainty
                                        - as
                                        - verb
                                        - userAgent
                                        - sourceIp
                                        - at
                                        - position
                                    - type: "null"
                              required:
                                - uid
                                - group
                                - kind
                                - namespace
                                - name
                                - state
                                - goneAt
                                - deletedBy
                            - type: "null"
                        remedies:
                          type: array
                          items:
                            type: object
                            properties:
                              advice:
                                type: string
                              command:
                                anyOf:
                                  - type: array
                                    items:
                                      type: string
                                  - type: "null"
                            required:
                              - advice
                              - command
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - reason
                        - finalizers
                        - via
                        - detail
                        - managers
                        - controller
                        - remedies
                  generatedBy:
                    anyOf:
                      - type: object
                        properties:
                          rule:
                            type: string
                          template:
                            anyOf:
                              - type: integer
                                minimum: -9007199254740991
                                maximum: 9007199254740991
                              - type: "null"
                          trigger:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                          managed:
                            type: boolean
                        required:
                          - rule
                          - template
                          - trigger
                          - managed
                      - type: "null"
                  writes:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        subject:
                          type: string
                          enum:
                            - downstream
                            - finalizer
                            - rule
                            - status
                        trigger:
                          type: object
                          properties:
                            uid:
                              type:
                                - string
                                - "null"
                            group:
                              type: string
                            kind:
                              type: string
                            namespace:
                              type: string
                            name:
                              type: string
                          required:
                            - uid
                            - group
                            - kind
                            - namespace
                            - name
                        rule:
                          type: string
                        state:
                          type: string
                        verb:
                          type:
                            - string
                            - "null"
                        reason:
                          type: string
                        detail:
                          type: string
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - subject
                        - trigger
                        - rule
                        - state
                        - verb
                        - reason
                        - detail
                        - at
                        - position
                  teardown:
                    anyOf:
                      - type: object
                        properties:
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          at:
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
                          sources:
                            type: array
                            items:
                              type: string
                          result:
                            type:
                              - string
                              - "null"
                          outcome:
                            type:
                              - string
                              - "null"
                          reason:
                            type: string
                          detail:
                            type: string
                        required:
                          - position
                          - at
                          - by
                          - sources
                          - result
                          - outcome
                          - reason
                          - detail
                      - type: "null"
                  actor:
                    anyOf:
                      - type: object
                        properties:
                          username:
                            type: string
                          source:
                            type: string
                            enum:
                              - audit
                              - teardown
                          certainty:
                            type: string
                            enum:
                              - recorded
                              - inferred
                          as:
                            type:
                              - string
                              - "null"
                          verb:
                            type: string
                          userAgent:
                            type:
                              - string
                              - "null"
                          sourceIp:
                            type:
                              - string
                              - "null"
                          at:
                            type: string
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                        required:
                          - username
                          - source
                          - certainty
                          - as
                          - verb
                          - userAgent
                          - sourceIp
                          - at
                          - position
                      - type: "null"
                  audited:
                    type: boolean
                  gap:
                    anyOf:
                      - type: object
                        properties:
                          from:
                            type:
                              - string
                              - "null"
                          to:
                            type: string
                        required:
                          - from
                          - to
                      - type: "null"
                  evidence:
                    type: array
                    items:
                      type: object
                      properties:
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        at:
                          type: string
                        type:
                          type: string
                        role:
                          type: string
                        summary:
                          type: string
                        between:
                          anyOf:
                            - type: object
                              properties:
                                from:
                                  type:
                                    - string
                                    - "null"
                                to:
                                  type: string
                              required:
                                - from
                                - to
                            - type: "null"
                        build:
                          type: string
                        process:
                          type: string
                      required:
                        - position
                        - at
                        - type
                        - role
                        - summary
                        - between
                        - build
                        - process
                  evidenceTruncated:
                    type: boolean
                  otherLives:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        firstSeenAt:
                          type: string
                        goneAt:
                          type:
                            - string
                            - "null"
                      required:
                        - uid
                        - firstSeenAt
                        - goneAt
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - uid
                  - group
                  - kind
                  - namespace
                  - name
                  - state
                  - reason
                  - detail
                  - rule
                  - at
                  - position
                  - summary
                  - ruleVersion
                  - holds
                  - blastRadius
                  - owners
                  - referrers
                  - referrerCount
                  - causes
                  - causesTruncated
                  - between
                  - requestedAt
                  - mechanism
                  - mechanismDetail
                  - blockers
                  - generatedBy
                  - writes
                  - teardown
                  - actor
                  - audited
                  - gap
                  - evidence
                  - evidenceTruncated
                  - otherLives
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /history:
    get:
      operationId: history
      summary: An object's versions, as diffs
      parameters:
        - name: object
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: "`KIND/NAME`, or a uid"
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: limit
          in: query
          required: false
          schema:
            type: integer
            minimum: 1
            maximum: 200
        - name: cursor
          in: query
          required: false
          schema:
            description: The `next` of the page before
            type: string
            maxLength: 2000
        - name: status
          in: query
          required: false
          schema:
            description: With `false`, leave the status out, and the versions that changed nothing else
            type: boolean
      responses:
        "200":
          description: An object's versions, as diffs
          content:
            application/json:
              schema:
                type: object
                properties:
                  uid:
                    type:
                      - string
                      - "null"
                  group:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        at:
                          type: string
                        event:
                          type: string
                        resourceVersion:
                          type:
                            - string
                            - "null"
                        managers:
                          type: array
                          items:
                            type: string
                        diff:
                          anyOf:
                            - type: array
                              items:
                                type: string
                            - type: "null"
                        diffTruncated:
                          type: boolean
                      required:
                        - position
                        - at
                        - event
                        - resourceVersion
                        - managers
                        - diff
                        - diffTruncated
                  yaml:
                    type:
                      - string
                      - "null"
                  next:
                    type:
                      - string
                      - "null"
                  statusOnly:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  otherLives:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        firstSeenAt:
                          type: string
                        goneAt:
                          type:
                            - string
                            - "null"
                      required:
                        - uid
                        - firstSeenAt
                        - goneAt
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - uid
                  - group
                  - kind
                  - namespace
                  - name
                  - items
                  - yaml
                  - next
                  - statusOnly
                  - otherLives
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /tree:
    get:
      operationId: tree
      summary: An object's owners, dependents and downstreams
      parameters:
        - name: object
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: "`KIND/NAME`, or a uid"
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: at
          in: query
          required: false
          schema:
            description: A position, a time, or a duration before now
            type: string
            maxLength: 2000
      responses:
        "200":
          description: An object's owners, dependents and downstreams
          content:
            application/json:
              schema:
                type: object
                properties:
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  at:
                    type: string
                  root:
                    type: string
                  nodes:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        finalizers:
                          type: array
                          items:
                            type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - finalizers
                  edges:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        to:
                          type: string
                        link:
                          type: string
                          enum:
                            - owner
                            - trigger
                        rule:
                          type:
                            - string
                            - "null"
                      required:
                        - from
                        - to
                        - link
                        - rule
                  referrers:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type:
                            - string
                            - "null"
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                  referrerCount:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  truncated:
                    type: boolean
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - position
                  - at
                  - root
                  - nodes
                  - edges
                  - referrers
                  - referrerCount
                  - truncated
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /family:
    get:
      operationId: family
      summary: An object's relatives, and each record that changed them
      parameters:
        - name: object
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: "`KIND/NAME`, or a uid"
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
      responses:
        "200":
          description: An object's relatives, and each record that changed them
          content:
            application/json:
              schema:
                type: object
                properties:
                  root:
                    type: string
                  nodes:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                  edges:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        to:
                          type: string
                        link:
                          type: string
                          enum:
                            - owner
                            - trigger
                            - namespace
                            - crd
                        rule:
                          type:
                            - string
                            - "null"
                        since:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        until:
                          anyOf:
                            - type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            - type: "null"
                      required:
                        - from
                        - to
                        - link
                        - rule
                        - since
                        - until
                  frames:
                    type: array
                    items:
                      type: object
                      properties:
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        at:
                          type: string
                        uid:
                          type: string
                        type:
                          type: string
                        state:
                          type:
                            - string
                            - "null"
                        summary:
                          type: string
                        between:
                          anyOf:
                            - type: object
                              properties:
                                from:
                                  type:
                                    - string
                                    - "null"
                                to:
                                  type: string
                              required:
                                - from
                                - to
                            - type: "null"
                        actor:
                          anyOf:
                            - type: object
                              properties:
                                username:
                                  type: string
                                source:
                                  type: string
                                  enum:
                                    - audit
                                    - teardown
                                certainty:
                                  type: string
                                  enum:
                                    - recorded
                                    - inferred
                                as:
                                  type:
                                    - string
                                    - "null"
                                verb:
                                  type: string
                                userAgent:
                                  type:
                                    - string
                                    - "null"
                                sourceIp:
                                  type:
                                    - string
                                    - "null"
                                at:
                                  type: string
                                position:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                              required:
                                - username
                                - source
                                - certainty
                                - as
                                - verb
                                - userAgent
                                - sourceIp
                                - at
                                - position
                            - type: "null"
                      required:
                        - position
                        - at
                        - uid
                        - type
                        - state
                        - summary
                        - between
                        - actor
                  truncated:
                    type: boolean
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - root
                  - nodes
                  - edges
                  - frames
                  - truncated
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /restore:
    get:
      operationId: restore
      summary: The manifests that would bring an object back
      parameters:
        - name: object
          in: query
          required: false
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: "`KIND/NAME`, or a uid"
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: at
          in: query
          required: false
          schema:
            description: A position, a time, or a duration before now
            type: string
            maxLength: 2000
        - name: teardown
          in: query
          required: false
          schema:
            description: The position of a teardown's record, or `last`
            type: string
            maxLength: 2000
        - name: cascade
          in: query
          required: false
          schema:
            description: Also what went with the object
            type: boolean
        - name: yaml
          in: query
          required: false
          schema:
            type: boolean
      responses:
        "200":
          description: The manifests that would bring an object back
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        source:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        cause:
                          type:
                            - string
                            - "null"
                        manifest:
                          anyOf:
                            - type: object
                              propertyNames:
                                type: string
                              additionalProperties: {}
                            - type: "null"
                        state:
                          type: string
                        droppedOwners:
                          type: array
                          items:
                            type: object
                            propertyNames:
                              type: string
                            additionalProperties: {}
                        warnings:
                          type: array
                          items:
                            type: object
                            properties:
                              code:
                                type: string
                              message:
                                type: string
                            required:
                              - code
                              - message
                        wave:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        needs:
                          type: array
                          items:
                            type: string
                        sealed:
                          anyOf:
                            - type: object
                              properties:
                                position:
                                  type: integer
                                  minimum: -9007199254740991
                                  maximum: 9007199254740991
                                recipients:
                                  type: array
                                  items:
                                    type: string
                                ciphertext:
                                  type: string
                                manifest:
                                  type: object
                                  propertyNames:
                                    type: string
                                  additionalProperties: {}
                              required:
                                - position
                                - recipients
                                - ciphertext
                                - manifest
                            - type: "null"
                        managers:
                          type: array
                          items:
                            type: object
                            propertyNames:
                              type: string
                            additionalProperties: {}
                        followUp:
                          type: object
                          properties:
                            volumeName:
                              type: string
                            status:
                              type: object
                              propertyNames:
                                type: string
                              additionalProperties: {}
                            wasSuspended:
                              type: boolean
                            preferredSpec:
                              type: object
                              propertyNames:
                                type: string
                              additionalProperties: {}
                        diff:
                          anyOf:
                            - type: array
                              items:
                                type: string
                            - type: "null"
                        yaml:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - source
                        - cause
                        - manifest
                        - state
                        - droppedOwners
                        - warnings
                        - wave
                        - needs
                        - sealed
                        - managers
                        - followUp
                        - diff
                  root:
                    type:
                      - string
                      - "null"
                  asOf:
                    anyOf:
                      - type: object
                        properties:
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          at:
                            type: string
                        required:
                          - position
                          - at
                      - type: "null"
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - root
                  - asOf
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /cluster:
    get:
      operationId: cluster
      summary: The API server's version and kinds at some time
      parameters:
        - name: at
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: A position, a time, or a duration before now
      responses:
        "200":
          description: The API server's version and kinds at some time
          content:
            application/json:
              schema:
                type: object
                properties:
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  at:
                    type: string
                  version:
                    anyOf:
                      - type: object
                        propertyNames:
                          type: string
                        additionalProperties:
                          type: string
                      - type: "null"
                  kinds:
                    type: array
                    items:
                      type: object
                      properties:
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
                        - kind
                        - version
                        - plural
                        - namespaced
                        - shortNames
                        - verbs
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - position
                  - at
                  - version
                  - kinds
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /objects:
    get:
      operationId: objects
      summary: The objects of one kind at some time
      parameters:
        - name: at
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
            description: A position, a time, or a duration before now
        - name: kind
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: name
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: labelSelector
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: fieldSelector
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: limit
          in: query
          required: false
          schema:
            type: integer
            minimum: 1
            maximum: 100000
        - name: cursor
          in: query
          required: false
          schema:
            description: The `next` of the page before
            type: string
            maxLength: 2000
      responses:
        "200":
          description: The objects of one kind at some time
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      propertyNames:
                        type: string
                      additionalProperties: {}
                  next:
                    type:
                      - string
                      - "null"
                  columns:
                    type: array
                    items:
                      type: object
                      propertyNames:
                        type: string
                      additionalProperties: {}
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - next
                  - columns
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /changes:
    get:
      operationId: changes
      summary: The net difference between two times
      parameters:
        - name: since
          in: query
          required: false
          schema:
            description: A position, a time, or a duration before now
            type: string
            maxLength: 2000
        - name: until
          in: query
          required: false
          schema:
            description: A position, a time, or a duration before now
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: status
          in: query
          required: false
          schema:
            description: Count changes of status too
            type: boolean
      responses:
        "200":
          description: The net difference between two times
          content:
            application/json:
              schema:
                type: object
                properties:
                  since:
                    type: object
                    properties:
                      position:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      at:
                        type: string
                    required:
                      - position
                      - at
                  until:
                    type: object
                    properties:
                      position:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      at:
                        type: string
                    required:
                      - position
                      - at
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        change:
                          type: string
                          enum:
                            - created
                            - updated
                            - deleted
                        at:
                          type: string
                        firstSeenAt:
                          type: string
                        paths:
                          type: array
                          items:
                            type: string
                        fields:
                          type: array
                          items:
                            type: object
                            properties:
                              path:
                                type: string
                              before:
                                type:
                                  - string
                                  - "null"
                              after:
                                type:
                                  - string
                                  - "null"
                              managers:
                                type: array
                                items:
                                  type: string
                            required:
                              - path
                              - before
                              - after
                              - managers
                        managers:
                          type: array
                          items:
                            type: string
                        topOwner:
                          anyOf:
                            - type: object
                              properties:
                                uid:
                                  type:
                                    - string
                                    - "null"
                                group:
                                  type: string
                                kind:
                                  type: string
                                namespace:
                                  type: string
                                name:
                                  type: string
                              required:
                                - uid
                                - group
                                - kind
                                - namespace
                                - name
                            - type: "null"
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - change
                        - at
                        - firstSeenAt
                        - paths
                        - fields
                        - managers
                        - topOwner
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - since
                  - until
                  - items
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /stuck:
    get:
      operationId: stuck
      summary: What has been terminating for long, and what it waits for
      parameters:
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: for
          in: query
          required: false
          schema:
            description: How long it must have been terminating. The default is 1m
            type: string
            maxLength: 2000
      responses:
        "200":
          description: What has been terminating for long, and what it waits for
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        since:
                          type: string
                        blockers:
                          type: array
                          items:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                              reason:
                                type: string
                                enum:
                                  - finalizer
                                  - api-unavailable
                                  - dead-webhook
                                  - in-use
                                  - node-down
                                  - shutting-down
                                  - not-deleted
                                  - unseen
                              finalizers:
                                type: array
                                items:
                                  type: string
                              via:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    uid:
                                      type:
                                        - string
                                        - "null"
                                    group:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                    - uid
                                    - group
                                    - kind
                                    - namespace
                                    - name
                              detail:
                                type: string
                              managers:
                                type: array
                                items:
                                  type: string
                              controller:
                                anyOf:
                                  - type: object
                                    properties:
                                      uid:
                                        type:
                                          - string
                                          - "null"
                                      group:
                                        type: string
                                      kind:
                                        type: string
                                      namespace:
                                        type: string
                                      name:
                                        type: string
                                      state:
                                        type: string
                                        enum:
                                          - running
                                          - down
                                          - gone
                                      goneAt:
                                        type:
                                          - string
                                          - "null"
                                      deletedBy:
                                        anyOf:
                                          - type: object
                                            properties:
                                              username:
                                                type: string
                                              source:
                                                type: string
                                                enum:
                                                  - audit
                                                  - teardown
                                              certainty:
                                                type: string
                                                enum:
                                                  - recorded
                                                  - inferred
                                              as:
                                                type:
                                                  - string
                                                  - "null"
                                              verb:
                                                type: string
                                              userAgent:
                                                type:
                                                  - string
                                                  - "null"
                                              sourceIp:
                                                type:
                                                  - string
                                                  - "null"
                                              at:
                                                type: string
                                              position:
                                                type: integer
                                                minimum: -9007199254740991
                                                maximum: 9007199254740991
                                            required:
                                              - username
                                              - source
                                              - certainty
                                              - as
                                              - verb
                                              - userAgent
                                              - sourceIp
                                              - at
                                              - position
                                          - type: "null"
                                    required:
                                      - uid
                                      - group
                                      - kind
                                      - namespace
                                      - name
                                      - state
                                      - goneAt
                                      - deletedBy
                                  - type: "null"
                              remedies:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    advice:
                                      type: string
                                    command:
                                      anyOf:
                                        - type: array
                                          items:
                                            type: string
                                        - type: "null"
                                  required:
                                    - advice
                                    - command
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                              - reason
                              - finalizers
                              - via
                              - detail
                              - managers
                              - controller
                              - remedies
                        blockersTruncated:
                          type: boolean
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - since
                        - blockers
                        - blockersTruncated
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /scan:
    get:
      operationId: scan
      summary: What is left behind
      parameters:
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: minConfidence
          in: query
          required: false
          schema:
            description: "`high`, `medium` or `low`. The default is medium"
            type: string
            maxLength: 2000
        - name: suggest
          in: query
          required: false
          schema:
            description: Give each finding a rule of its own, as `suggestion`
            type: boolean
      responses:
        "200":
          description: What is left behind
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        finding:
                          type: string
                          enum:
                            - unused
                            - orphan
                            - dangling
                            - finished
                        reason:
                          type: string
                          enum:
                            - no-referrer
                            - released
                            - no-objects
                            - empty
                            - trigger-gone
                            - policy-trigger-gone
                            - policy-gone
                            - installation-gone
                            - target-gone
                            - selects-nothing
                            - finished
                        confidence:
                          type: string
                          enum:
                            - low
                            - medium
                            - high
                        evidence:
                          type: string
                        createdAt:
                          type:
                            - string
                            - "null"
                        unusedSince:
                          type:
                            - string
                            - "null"
                        storageBytes:
                          type:
                            - number
                            - "null"
                        suggestion:
                          type: object
                          properties:
                            yaml:
                              type: string
                            isGeneral:
                              type: boolean
                          required:
                            - yaml
                            - isGeneral
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - finding
                        - reason
                        - confidence
                        - evidence
                        - createdAt
                        - unusedSince
                        - storageBytes
                  belowConfidence:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  unchecked:
                    type: array
                    items:
                      type: object
                      properties:
                        group:
                          type: string
                        kind:
                          type: string
                        message:
                          type: string
                      required:
                        - group
                        - kind
                        - message
                  scanned:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - items
                  - belowConfidence
                  - unchecked
                  - scanned
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /replay:
    get:
      operationId: replay
      summary: Check the log, and every decision in it
      parameters:
        - name: from
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
            maximum: 9007199254740991
        - name: to
          in: query
          required: false
          schema:
            type: integer
            minimum: 0
            maximum: 9007199254740991
        - name: expectHead
          in: query
          required: false
          schema:
            description: "`POSITION:HASH`"
            type: string
            maxLength: 2000
      responses:
        "200":
          description: Check the log, and every decision in it
          content:
            application/json:
              schema:
                type: object
                properties:
                  records:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  decisions:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  attempts:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  mismatches:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                          enum:
                            - unsupported-decision
                            - missing-decision
                            - attempt-without-decision
                            - unsupported-attempt
                            - unsupported-approval
                            - outcome-without-attempt
                            - altered-record
                            - missing-record
                            - unexpected-head
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        uid:
                          type: string
                        message:
                          type: string
                      required:
                        - type
                        - position
                        - message
                  mismatchCount:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  chainIntact:
                    type: boolean
                  unchecked:
                    type: array
                    items:
                      type: object
                      properties:
                        controller:
                          type: string
                        hash:
                          type:
                            - string
                            - "null"
                        count:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        from:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        to:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - controller
                        - hash
                        - count
                        - from
                        - to
                  position:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  headHash:
                    type: string
                  prunedUpTo:
                    anyOf:
                      - type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      - type: "null"
                required:
                  - records
                  - decisions
                  - attempts
                  - mismatches
                  - mismatchCount
                  - chainIntact
                  - unchecked
                  - position
                  - headHash
                  - prunedUpTo
        default:
          $ref: "#/components/responses/error"
  /backtest:
    post:
      operationId: backtest
      summary: What some rules would have deleted
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                files:
                  type: array
                  items:
                    type: object
                    properties:
                      file:
                        type: string
                      text:
                        type: string
                        maxLength: 1048576
                    required:
                      - file
                      - text
                    additionalProperties: false
                since:
                  type: string
                  maxLength: 2000
              required:
                - files
              additionalProperties: false
      responses:
        "200":
          description: What some rules would have deleted
          content:
            application/json:
              schema:
                type: object
                properties:
                  from:
                    type: string
                  to:
                    type: string
                  rules:
                    type: array
                    items:
                      type: string
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        blastRadius:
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
                        referrerCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        actual:
                          type: object
                          properties:
                            state:
                              type: string
                            rule:
                              type:
                                - string
                                - "null"
                            at:
                              type:
                                - string
                                - "null"
                          required:
                            - state
                            - rule
                            - at
                        changesAfter:
                          type: object
                          properties:
                            count:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            lastAt:
                              type:
                                - string
                                - "null"
                          required:
                            - count
                            - lastAt
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                        - blastRadius
                        - referrerCount
                        - actual
                        - changesAfter
                  held:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        blastRadius:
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
                        referrerCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        actual:
                          type: object
                          properties:
                            state:
                              type: string
                            rule:
                              type:
                                - string
                                - "null"
                            at:
                              type:
                                - string
                                - "null"
                          required:
                            - state
                            - rule
                            - at
                        changesAfter:
                          type: object
                          properties:
                            count:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            lastAt:
                              type:
                                - string
                                - "null"
                          required:
                            - count
                            - lastAt
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                        - blastRadius
                        - referrerCount
                        - actual
                        - changesAfter
                  pending:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        blastRadius:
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
                        referrerCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        actual:
                          type: object
                          properties:
                            state:
                              type: string
                            rule:
                              type:
                                - string
                                - "null"
                            at:
                              type:
                                - string
                                - "null"
                          required:
                            - state
                            - rule
                            - at
                        changesAfter:
                          type: object
                          properties:
                            count:
                              type: integer
                              minimum: -9007199254740991
                              maximum: 9007199254740991
                            lastAt:
                              type:
                                - string
                                - "null"
                          required:
                            - count
                            - lastAt
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                        - blastRadius
                        - referrerCount
                        - actual
                        - changesAfter
                  spared:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        state:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                        rule:
                          type:
                            - string
                            - "null"
                        at:
                          type: string
                        position:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - state
                        - reason
                        - detail
                        - rule
                        - at
                        - position
                  gaps:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        kind:
                          type:
                            - string
                            - "null"
                        from:
                          type: string
                        to:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - kind
                        - from
                        - to
                        - message
                  unseen:
                    type: array
                    items:
                      type: object
                      properties:
                        code:
                          type: string
                        message:
                          type: string
                      required:
                        - code
                        - message
                required:
                  - from
                  - to
                  - rules
                  - items
                  - held
                  - pending
                  - spared
                  - gaps
                  - unseen
        default:
          $ref: "#/components/responses/error"
  /validate:
    post:
      operationId: validate
      summary: Check rule files
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                files:
                  type: array
                  items:
                    type: object
                    properties:
                      file:
                        type: string
                      text:
                        type: string
                        maxLength: 1048576
                    required:
                      - file
                      - text
                    additionalProperties: false
              required:
                - files
              additionalProperties: false
      responses:
        "200":
          description: Check rule files
          content:
            application/json:
              schema:
                type: object
                properties:
                  valid:
                    type: boolean
                  rules:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        mode:
                          type: string
                        kinds:
                          type: array
                          items:
                            type: string
                      required:
                        - name
                        - mode
                        - kinds
                  errors:
                    type: array
                    items:
                      type: object
                      properties:
                        file:
                          type: string
                        line:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        column:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        field:
                          type: string
                        message:
                          type: string
                      required:
                        - file
                        - line
                        - column
                        - field
                        - message
                  warnings:
                    type: array
                    items:
                      type: object
                      properties:
                        file:
                          type: string
                        line:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        column:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        field:
                          type: string
                        message:
                          type: string
                      required:
                        - file
                        - line
                        - column
                        - field
                        - message
                required:
                  - valid
                  - rules
                  - errors
                  - warnings
        default:
          $ref: "#/components/responses/error"
  /proposal:
    post:
      operationId: proposal
      summary: What an approval would release
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                rule:
                  type: string
                  maxLength: 2000
                uids:
                  maxItems: 20000
                  type: array
                  items:
                    type: string
                    maxLength: 200
              additionalProperties: false
      responses:
        "200":
          description: What an approval would release
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        rule:
                          type: string
                        decision:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        holds:
                          type: array
                          items:
                            type: string
                        blastRadius:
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
                        referrers:
                          type: array
                          items:
                            type: object
                            properties:
                              uid:
                                type:
                                  - string
                                  - "null"
                              group:
                                type: string
                              kind:
                                type: string
                              namespace:
                                type: string
                              name:
                                type: string
                            required:
                              - uid
                              - group
                              - kind
                              - namespace
                              - name
                        referrerCount:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        radiusDigest:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - rule
                        - decision
                        - holds
                        - blastRadius
                        - referrers
                        - referrerCount
                        - radiusDigest
                  blastRadius:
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
                        required:
                          - count
                          - kinds
                      - type: "null"
                  refused:
                    type: array
                    items:
                      type: object
                      properties:
                        uid:
                          type: string
                        group:
                          type: string
                        kind:
                          type: string
                        namespace:
                          type: string
                        name:
                          type: string
                        reason:
                          type: string
                        detail:
                          type: string
                      required:
                        - uid
                        - group
                        - kind
                        - namespace
                        - name
                        - reason
                        - detail
                  resets:
                    type: array
                    items:
                      type: string
                  truncated:
                    type: boolean
                  paused:
                    type: boolean
                required:
                  - items
                  - blastRadius
                  - refused
                  - resets
                  - truncated
                  - paused
        default:
          $ref: "#/components/responses/error"
  /approve:
    post:
      operationId: approve
      summary: Release what a proposal showed
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                items:
                  maxItems: 20000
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
                      blastRadius:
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
                            required:
                              - count
                          - type: "null"
                      radiusDigest:
                        type: string
                        maxLength: 100
                    required:
                      - uid
                      - rule
                      - decision
                resets:
                  maxItems: 1000
                  type: array
                  items:
                    type: string
                username:
                  default: anonymous
                  description: Under a token, the token's own name counts instead
                  type: string
                  minLength: 1
                  maxLength: 300
              required:
                - items
                - resets
              additionalProperties: false
      responses:
        "200":
          description: Release what a proposal showed
          content:
            application/json:
              schema:
                type: object
                properties:
                  position:
                    anyOf:
                      - type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                      - type: "null"
                  approved:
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
                  skipped:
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
                  - position
                  - approved
                  - skipped
                  - resets
        default:
          $ref: "#/components/responses/error"
  /pause:
    post:
      operationId: pause
      summary: Stop all writes
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username:
                  default: anonymous
                  description: Under a token, the token's own name counts instead
                  type: string
                  minLength: 1
                  maxLength: 300
                note:
                  type:
                    - string
                    - "null"
              additionalProperties: false
      responses:
        "200":
          description: Stop all writes
          content:
            application/json:
              schema:
                type: object
                properties:
                  paused:
                    type: boolean
                  changed:
                    type: boolean
                  pause:
                    anyOf:
                      - type: object
                        properties:
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          at:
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
                          note:
                            type:
                              - string
                              - "null"
                        required:
                          - position
                          - at
                          - by
                          - note
                      - type: "null"
                  openAttempts:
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
                        rule:
                          type:
                            - string
                            - "null"
                        process:
                          type: string
                      required:
                        - kind
                        - namespace
                        - name
                        - uid
                        - rule
                        - process
                  hasHiddenAttempts:
                    type: boolean
                required:
                  - paused
                  - changed
                  - pause
                  - openAttempts
                  - hasHiddenAttempts
        default:
          $ref: "#/components/responses/error"
  /resume:
    post:
      operationId: resume
      summary: End a pause
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username:
                  default: anonymous
                  description: Under a token, the token's own name counts instead
                  type: string
                  minLength: 1
                  maxLength: 300
              additionalProperties: false
      responses:
        "200":
          description: End a pause
          content:
            application/json:
              schema:
                type: object
                properties:
                  paused:
                    type: boolean
                  changed:
                    type: boolean
                  pause:
                    anyOf:
                      - type: object
                        properties:
                          position:
                            type: integer
                            minimum: -9007199254740991
                            maximum: 9007199254740991
                          at:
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
                          note:
                            type:
                              - string
                              - "null"
                        required:
                          - position
                          - at
                          - by
                          - note
                      - type: "null"
                  openAttempts:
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
                        rule:
                          type:
                            - string
                            - "null"
                        process:
                          type: string
                      required:
                        - kind
                        - namespace
                        - name
                        - uid
                        - rule
                        - process
                  hasHiddenAttempts:
                    type: boolean
                required:
                  - paused
                  - changed
                  - pause
                  - openAttempts
                  - hasHiddenAttempts
        default:
          $ref: "#/components/responses/error"
  /ingest-audit:
    post:
      operationId: ingest-audit
      summary: Record requests to delete
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                requests:
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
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
              required:
                - requests
              additionalProperties: false
      responses:
        "200":
          description: Record requests to delete
          content:
            application/json:
              schema:
                type: object
                properties:
                  recorded:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                  duplicates:
                    type: integer
                    minimum: -9007199254740991
                    maximum: 9007199254740991
                required:
                  - recorded
                  - duplicates
        default:
          $ref: "#/components/responses/error"
  /events:
    get:
      operationId: events
      summary: "Server-sent events: `deletion`, with an item as for /deletions; `head`, with a `position`; `gap`, with a `message` about changes that are lost; and `error`, which ends the stream. Last-Event-ID resumes it"
      parameters:
        - name: kind
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: namespace
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: state
          in: query
          required: false
          schema:
            description: One state, or several with commas between
            type: string
            maxLength: 2000
        - name: rule
          in: query
          required: false
          schema:
            type: string
            maxLength: 2000
        - name: name
          in: query
          required: false
          schema:
            description: A part of the name
            type: string
            maxLength: 2000
        - name: actor
          in: query
          required: false
          schema:
            description: A part of the name of whoever chose to delete it
            type: string
            maxLength: 2000
        - name: after
          in: query
          required: false
          schema:
            description: Only what has changed state since this position
            type: integer
            minimum: 0
            maximum: 9007199254740991
        - name: only
          in: query
          required: false
          schema:
            description: Send no deletion, and a `head` whenever the log has grown
            type: string
            const: head
      responses:
        "200":
          description: "Server-sent events: `deletion`, with an item as for /deletions; `head`, with a `position`; `gap`, with a `message` about changes that are lost; and `error`, which ends the stream. Last-Event-ID resumes it"
          content:
            text/event-stream:
              schema:
                type: string
        default:
          $ref: "#/components/responses/error"
  /export:
    get:
      operationId: export
      summary: The whole log, as an exported file
      parameters: []
      responses:
        "200":
          description: The whole log, as an exported file
          content:
            application/gzip: {}
        default:
          $ref: "#/components/responses/error"
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: A Kubernetes token. On loopback there may be none.
  responses:
    error:
      description: What went wrong, and what to do
      content:
        application/json:
          schema:
            type: object
            properties:
              error:
                type: object
                properties:
                  code:
                    type: string
                  message:
                    type: string
                required:
                  - code
                  - message
            required:
              - error
