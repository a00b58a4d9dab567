import { runBundle } from '@orca/protocol/code-cache';

runBundle(`${__dirname}/driver.bundle.js`);
