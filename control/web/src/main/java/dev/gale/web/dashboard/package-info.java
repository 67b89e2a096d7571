/** The dashboard's files and the requests that only it makes. They run on Jetty's threads. */
package dev.gale.web.dashboard;
