/** What Storm 3 has added to this package, and Gale's storm-client lacks. Any thread may use it. */
package org.apache.storm.tuple;
