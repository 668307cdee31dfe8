import type { JsonObject } from '../../json/value.js';

/**
 * Optional fields that the server writes even when they are unset, as their Go tags lack `omitempty`.
 * A null stands for a list or a pointer: the server writes null for a missing one, and keeps an empty list.
 */
export const ALWAYS_WRITTEN: Readonly<Record<string, JsonObject>> = {
  ClusterRole: { rules: null },
  ControllerRevision: { revision: 0 },
  CSINodeDriver: { topologyKeys: null },
  CSINodeSpec: { drivers: null },
  CustomResourceDefinitionVersion: { served: false, storage: false },
  DaemonSetStatus: { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 },
  EndpointSlice: { endpoints: null, ports: null },
  HorizontalPodAutoscalerStatus: { desiredReplicas: 0, currentMetrics: null },
  HTTPHeader: { value: '' },
  ISCSIPersistentVolumeSource: { lun: 0 },
  ISCSIVolumeSource: { lun: 0 },
  LimitRangeSpec: { limits: null },
  NodeSelector: { nodeSelectorTerms: null },
  PodDisruptionBudgetStatus: { currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0 },
  PriorityClass: { value: 0 },
  ProjectedVolumeSource: { sources: null },
  ReplicaSetStatus: { replicas: 0 },
  ReplicationControllerStatus: { replicas: 0 },
  ResourcePool: { generation: 0 },
  Role: { rules: null },
  SleepAction: { seconds: 0 },
  StatefulSetOrdinals: { start: 0 },
  StatefulSetSpec: { serviceName: '' },
  StatefulSetStatus: { replicas: 0, availableReplicas: 0 },
  Sysctl: { value: '' },
  TypedLocalObjectReference: { apiGroup: null },
  TypedObjectReference: { apiGroup: null },
  VolumeAttachmentStatus: { attached: false },
};
