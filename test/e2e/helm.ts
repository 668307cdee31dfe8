import { condaBin } from './programs.js';

export const helmBin = () => condaBin('helm-4', ['kubernetes-helm=4']);
