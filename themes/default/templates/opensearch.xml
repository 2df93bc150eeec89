<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ site.title | truncate(length=16, end="") }}</ShortName>
  <Description>{{ page.description }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  {% if site.has_host %}
    <Url type="text/html" template="{{ site.base_url }}search/?q={searchTerms}"/>
  {% else %}
    <!-- A browser needs a whole address to search at. Give base_url a host. -->
  {% endif %}
</OpenSearchDescription>
