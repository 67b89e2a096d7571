/**
 * The parameters and helpers of {@code Testing} that storm-server has in this package. The test's
 * thread uses them.
 */
package org.apache.storm.testing;
