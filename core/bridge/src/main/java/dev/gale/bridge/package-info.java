/**
 * What the Storm side and the Flink side share: a deployment, storage, the exceptions that users
 * see, and a few helpers. It sees neither Storm nor Flink. Any thread may enter.
 */
package dev.gale.bridge;
