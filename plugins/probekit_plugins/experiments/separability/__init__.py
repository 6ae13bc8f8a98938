"""Whether senses form regions: Table 1 of Yenicelik, Schmidt and Kilcher (2020)."""
