"""Whether senses form clusters: Tables 2 and 3 and Figure 1 of Yenicelik, Schmidt and Kilcher (2020)."""
