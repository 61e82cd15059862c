<?xml version="1.0" encoding="UTF-8"?>
<!-- The measured libraries log nothing. -->
<configuration>
  <root level="off"/>
</configuration>
