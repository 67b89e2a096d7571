package dev.gale.bridge;

import java.io.Serializable;

/** An error that a spout or bolt reported, or else crashed of. */
public record ComponentError(
    String component, String stackTrace, long timeMillis, String host, int port, boolean isCrash)
    implements Serializable {}
