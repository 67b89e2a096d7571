/**
 * Starts the web server of the dashboard, the REST API and the Prometheus endpoint, in a class
 * loader of its own. The UI port's start-up thread enters it, and requests then run on Jetty's
 * threads.
 */
package dev.gale.web;
