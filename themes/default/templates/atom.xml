<?xml version="1.0" encoding="UTF-8"?>
{% set id = site.base_url if site.has_host else "urn:relsite:" %}
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ page.title }}</title>
  <id>{{ id }}{{ path }}</id>
  <link rel="self" href="{{ site.base_url }}{{ path }}"/>
  <link href="{{ site.base_url }}{{ subject }}"/>
  <updated>{{ updated }}</updated>
  <author><name>{{ site.title }}</name></author>
  {% for entry in entries %}
    <entry>
      <title>{{ entry.title }}</title>
      <id>{{ id }}{{ entry.path }}</id>
      <link href="{{ site.base_url }}{{ entry.path }}"/>
      <updated>{{ entry.updated }}</updated>
      <content type="html">{{ entry.html }}</content>
    </entry>
  {% endfor %}
</feed>
