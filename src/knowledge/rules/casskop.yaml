ecosystem: CassKop

images:
  - name: casskop-orange
    source: Orange-OpenSource/casskop pkg/apis/db/
    repositories: [orangeopensource/casskop]
    tagSuffixes: [-release]
    needs:
      - releases: 0.3.2 to 2.0.1
        apis: [db.orange.com/v1alpha1/CassandraCluster]
      - releases: 1.0.0 to 2.0.1
        apis: [db.orange.com/v1alpha1/CassandraBackup, db.orange.com/v1alpha1/CassandraRestore]
      - releases: 2.0.2 to 2.1.0
        apis: &v2 [db.orange.com/v2/CassandraCluster, db.orange.com/v2/CassandraBackup, db.orange.com/v2/CassandraRestore]

  - name: casskop
    source: cscetbon/casskop api/v2/
    repositories: [cscetbon/casskop]
    needs:
      - releases: 2.1.1 to 2.3.4
        apis: *v2
