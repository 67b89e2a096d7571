/**
 * Reads class files from jars, and resolves supertypes and members without loading anything. Any
 * thread may call it.
 */
package dev.gale.link.classes;
