# A volume is of one of the types below. hostPath is left to the baseline pack, so that it is reported once.
apiVersion: usher/v1
kind: PodPolicy
metadata:
  name: pod-security-restricted-volume-types
spec:
  match:
    kinds: ["*"]
  checks:
    - podFields:
        - spec.volumes[][]
      expression: >-
        key in ['name', 'hostPath'] || key in ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image',
        'persistentVolumeClaim', 'projected', 'secret']
      message: >-
        a volume must be of type configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim,
        projected or secret
