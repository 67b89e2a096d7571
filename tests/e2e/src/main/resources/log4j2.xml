<?xml version="1.0" encoding="UTF-8"?>
<!-- A fat jar's own logging setup, which would silence everything if it were heeded. -->
<Configuration>
  <Loggers>
    <Root level="off"/>
  </Loggers>
</Configuration>
