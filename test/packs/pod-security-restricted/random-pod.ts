import { withFieldAt } from '../../../lib/json/value.js';
import type { Dice } from '../../e2e/upgrades/dice.js';

const words = (text: string) => text.trim().split(/\s+/);

const CAPABILITIES = words(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID
  SETPCAP SETUID SYS_CHROOT NET_RAW NET_ADMIN SYS_ADMIN ALL CAP_CHOWN chown`);
const SYSCTLS = [
  ...words('kernel.shm_rmid_forced kernel.msgmax net.core.somaxconn net/ipv4/tcp_syncookies'),
  ...words(`ip_local_port_range ip_local_reserved_ports ip_unprivileged_port_start ping_group_range tcp_fin_timeout
    tcp_keepalive_intvl tcp_keepalive_probes tcp_keepalive_time tcp_rmem tcp_syncookies tcp_wmem tcp_notsent_lowat
    tcp_slow_start_after_idle ip_forward`).map((name) => `net.ipv4.${name}`),
];
const PROFILES = [{ type: 'RuntimeDefault' }, { type: 'Unconfined' }, { type: 'Localhost', localhostProfile: 'a' }];
const FLAG = [true, false, undefined];
const CALLS = ['httpGet', 'tcpSocket'].flatMap((call) =>
  ['', 'localhost', 'example.com'].map((host) => ({ [call]: { port: 80, host } })),
);
const CLAIM = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const VOLUMES = [
  {},
  { emptyDir: {} },
  { configMap: { name: 'a' } },
  { secret: { secretName: 'a' } },
  { csi: { driver: 'example.com' } },
  { downwardAPI: {} },
  { projected: {} },
  { image: { reference: 'a' } },
  { persistentVolumeClaim: { claimName: 'a' } },
  { ephemeral: { volumeClaimTemplate: { spec: CLAIM } } },
  { hostPath: { path: '/a' } },
  { nfs: { server: 'a', path: '/a' } },
  { gitRepo: { repository: 'a' } },
  { gcePersistentDisk: { pdName: 'a' } },
];

const IN_EITHER_CONTEXT = {
  'securityContext runAsNonRoot': FLAG,
  'securityContext runAsUser': [0, 1000],
  'securityContext runAsGroup': [0],
  'securityContext seccompProfile': [...PROFILES, undefined],
  'securityContext appArmorProfile': PROFILES,
  'securityContext windowsOptions hostProcess': [true, false],
  'securityContext seLinuxOptions': [
    ...words('container_t container_init_t container_kvm_t container_engine_t spc_t').map((type) => ({ type })),
    ...['user', 'role', 'level'].flatMap((key) => [{ [key]: 'a' }, { [key]: '' }]),
  ],
};

const IN_SPEC = {
  ...IN_EITHER_CONTEXT,
  hostNetwork: FLAG,
  hostPID: FLAG,
  hostIPC: FLAG,
  hostUsers: FLAG,
  'securityContext sysctls': SYSCTLS.map((name) => [{ name, value: '1' }]),
  volumes: VOLUMES.map((source) => [{ name: 'data', ...source }]),
};

const IN_CONTAINER = {
  ...IN_EITHER_CONTEXT,
  'securityContext privileged': FLAG,
  'securityContext allowPrivilegeEscalation': FLAG,
  'securityContext procMount': ['Default', 'Unmasked'],
  'securityContext capabilities add': CAPABILITIES.map((name) => [name]),
  'securityContext capabilities drop': [undefined, ['all'], ['NET_RAW'], ['KILL', 'ALL']],
  ports: [0, 80].map((hostPort) => [{ containerPort: 80, hostPort }]),
  livenessProbe: CALLS,
  readinessProbe: CALLS,
  startupProbe: CALLS,
  'lifecycle postStart': CALLS,
  'lifecycle preStop': CALLS,
};

/** A pod that meets the restricted level, with a few settings changed. The API server may find it invalid. */
export function randomPod({ pick, percent }: Dice, name: string) {
  function varied(start, choices, chance) {
    let result = start;
    while (percent(chance)) {
      const [path, values] = pick(Object.entries<unknown[]>(choices));
      result = withFieldAt(result, words(path), pick(values));
    }
    return result;
  }
  const os = pick([undefined, undefined, undefined, 'linux', 'windows']);
  const linuxOnly = (fields) => (os === 'windows' ? {} : fields);
  const securityContext = linuxOnly({ allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } });
  const container = (fields) => varied({ image: 'app:1', securityContext, ...fields }, IN_CONTAINER, 40);
  const spec = {
    ...(os && { os: { name: os } }),
    ...(os !== 'windows' && percent(25) && { hostUsers: false }),
    securityContext: { runAsNonRoot: true, ...linuxOnly({ seccompProfile: PROFILES[0] }) },
    containers: [container({ name: 'app' })],
    ...(percent(40) && { initContainers: [container({ name: 'sidecar', restartPolicy: 'Always' })] }),
  };
  const annotations = {
    'annotations container.apparmor.security.beta.kubernetes.io/app': [
      '',
      ...words('runtime/default localhost/a unconfined'),
    ],
    'annotations seccomp.security.alpha.kubernetes.io/pod': ['unconfined', 'runtime/default'],
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: varied({ name }, annotations, 10),
    spec: varied(spec, IN_SPEC, 50),
  };
}
