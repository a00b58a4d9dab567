// The thread that parses long YAML.
import { parse } from 'yaml';
import { answerDaemon } from './side-thread.ts';

answerDaemon((text: string, options: object) => parse(text, options));
