/** Routing, authorization and input checks for every web request. They run on Jetty's threads. */
package dev.gale.web.http;
