package dev.gale.guard;

import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.impl.DefaultLogEventFactory;
import org.apache.logging.log4j.core.impl.LogEventFactory;
import org.apache.logging.log4j.core.impl.ReusableLogEventFactory;
import org.apache.logging.log4j.core.util.Constants;
import org.apache.logging.log4j.message.Message;
import org.apache.logging.log4j.message.SimpleMessage;
import org.jspecify.annotations.Nullable;

/**
 * Takes the {@link LogSecrets} out of every event. Unlike a layout, it stays when a library or the
 * topology's childopts replace Log4j's config.
 */
public final class MaskingEventFactory implements LogEventFactory {
  private final LogEventFactory usual =
      Constants.ENABLE_THREADLOCALS ? new ReusableLogEventFactory() : new DefaultLogEventFactory();

  @Override
  public LogEvent createEvent(
      String logger,
      @Nullable Marker marker,
      String caller,
      Level level,
      Message message,
      List<Property> properties,
      @Nullable Throwable error) {
    return createEvent(logger, marker, caller, null, level, message, properties, error);
  }

  @Override
  public LogEvent createEvent(
      String logger,
      @Nullable Marker marker,
      String caller,
      @Nullable StackTraceElement location,
      Level level,
      Message message,
      List<Property> properties,
      @Nullable Throwable error) {
    SecretValues secrets = LogSecrets.known();
    Message shown = message;
    Throwable shownError = error;
    if (!secrets.all().isEmpty()) {
      String text = String.valueOf(message.getFormattedMessage());
      String hidden = secrets.hideOnlyTheseIn(text);
      shown = hidden.equals(text) ? message : new SimpleMessage(hidden);
      shownError = error == null ? null : secrets.hideIn(error);
    }
    return usual.createEvent(
        logger, marker, caller, location, level, shown, properties, shownError);
  }
}
