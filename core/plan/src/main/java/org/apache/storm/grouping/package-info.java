/** The grouping that Storm 3 has added. Its executor's threads call it, one at a time. */
package org.apache.storm.grouping;
