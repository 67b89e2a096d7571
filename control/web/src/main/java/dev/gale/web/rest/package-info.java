/** Storm UI's REST API. It runs on Jetty's threads, and shares no mutable state. */
package dev.gale.web.rest;
