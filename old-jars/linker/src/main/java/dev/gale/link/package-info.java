/**
 * Links the jars of older Storms against today's, and caches the outcome. The command's thread
 * calls it before a topology's classes are loaded; other processes may share the cache.
 */
package dev.gale.link;
