# What Signalbox's own alerts cannot say, as they need its database and a running process.
groups:
  - name: signalbox
    rules:
      - alert: SignalboxUnseen
        expr: absent(signalbox_workers{job!=""})
        for: 5m
        labels: { severity: critical }
        annotations: { summary: 'Signalbox is down, or its oldest process is not scraped.' }
      - alert: SignalboxDatabaseDown
        expr: signalbox_database_up{job!=""} == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: A process gets no answer from the database. }
      - alert: SignalboxNoWorker
        expr: max(signalbox_workers{job!=""}) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: No process is driving runs. }
      - alert: SignalboxDispatchHeld
        expr: max(signalbox_dispatch_held{job!=""}) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          { summary: 'The database was restored, and no run is driven until dispatch is released.' }
      - alert: SignalboxSealLag
        expr: max(signalbox_seal_lag_seconds{job!=""}) > 60
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Events are waiting to be sealed. }
      - alert: SignalboxFolderNotShared
        expr: min(signalbox_checkpoint_folder_shared{job!=""}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          { summary: 'The processes do not share a checkpoint folder, so the restore journal is in pieces.' }
