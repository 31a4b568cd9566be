version: 1
check:
  clusters:
    - name: production
      server: https://production.example.org
      project: shop
      labels: {environment: prod}
      annotations: {region: east}
    - name: staging
