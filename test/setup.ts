import { afterAll } from 'vitest';
import { removeFolders } from './usher.js';

afterAll(removeFolders);
