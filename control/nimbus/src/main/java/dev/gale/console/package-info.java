/** The logger for messages to the user of this process. Any thread may use it. */
package dev.gale.console;
