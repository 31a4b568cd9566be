ecosystem: Stash

rules:
  # EmptyTarget stands for no target.
  - name: stash-empty-target
    source: stashed/stash pkg/util/util.go
    when: { ./kind: [EmptyTarget] }
    role: skip
    <<: &target
      holders: ["stash.appscode.com/{BackupConfiguration,RestoreSession}"]
      paths: [spec.target.ref]

  - name: stash-target
    source: stashed/stash pkg/util/util.go, pkg/controller/backup_configuration.go, pkg/controller/restore_session.go
    when: { ./name: ["?*"], ./apiVersion: ["?*"] }
    case: mapper
    coreAliases: []
    <<: *target

  # The kind is compared with two constants, and the group is never read.
  - name: stash-invoker
    source: stashed/apimachinery pkg/invoker/backup_invoker.go
    holders: [stash.appscode.com/BackupSession]
    paths: [spec.invoker]
    role: skip
