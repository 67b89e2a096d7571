/**
 * Fetches and unpacks a worker's blobs, and links them into its working directory. One thread
 * fetches at a time, and another may close.
 */
package dev.gale.runtime.blob;
