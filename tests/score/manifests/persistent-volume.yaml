apiVersion: v1
kind: PersistentVolume
metadata:
    name: media
spec:
    capacity:
        storage: 2Ti
    accessModes:
        - ReadWriteMany
    persistentVolumeReclaimPolicy: Retain
    mountOptions:
        - hard
        - nfsvers=4.2
    nfs:
        server: files.example.com
        path: /exports/media
