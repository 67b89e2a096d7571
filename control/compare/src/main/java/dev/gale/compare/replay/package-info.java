/**
 * Records a topology's input and replays it, in a process of its own. It runs on Gale and on every
 * real Storm from 0.9 on, so it uses only what all their APIs share, and nothing else of Gale's.
 * The main thread waits, while executors' threads emit and trace.
 */
package dev.gale.compare.replay;
