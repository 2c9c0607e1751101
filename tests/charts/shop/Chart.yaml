apiVersion: v2
name: shop
version: 0.1.0
kubeVersion: ">=1.21-0"
dependencies:
  - name: common
    version: 1.x
  - name: store
    version: ~2.0.0
    alias: db
    condition: db.none,db.enabled
    import-values:
      - data
      - child: service
        parent: imported.service
  - name: store
    version: ~2.0.0
    alias: cache
    tags: [extras, caches]
