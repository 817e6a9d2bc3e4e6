apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Website, plural: websites }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: URL, type: string, jsonPath: .status.url }
        - { name: Ready, type: boolean, jsonPath: .status.ready }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [host, image]
              properties:
                host: { type: string }
                image: { type: string }
                replicas: { type: integer, minimum: 0 }
            status:
              type: object
              properties:
                url: { type: string }
                ready: { type: boolean }
                observedGeneration: { type: integer }
