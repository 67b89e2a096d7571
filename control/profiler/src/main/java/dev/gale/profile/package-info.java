/**
 * Turns the samples that workers took into ranked findings and advice, with one class for each
 * rule. It runs on the caller's thread, and shares no mutable state.
 */
package dev.gale.profile;
