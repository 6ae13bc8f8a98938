<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0"><teiHeader><fileDesc><titleStmt><title>Senses in corp.csv</title>
</titleStmt>
<publicationStmt><publisher />
<availability><p>The examples are quoted from the corpus, on its terms.</p>
</availability>
</publicationStmt>
</fileDesc>
<profileDesc><langUsage><language ident="en" role="objectLanguage">en</language>
</langUsage>
</profileDesc>
</teiHeader>
<text><body><entry xml:id="e1" xml:lang="en" type="mainEntry"><form type="lemma"><orth>B2</orth>
</form>
<sense xml:id="e1.1" n="plane"><usg type="frequency">50% of usages (95% interval 1% to 97%, draft)</usg>
<cit type="example"><quote>The <ref type="oRef">B2</ref> flew over the sea at night.</quote>
<bibl>corp.csv, row 20</bibl>
</cit>
</sense>
<sense xml:id="e1.2" n="vitamin"><usg type="frequency">50% of usages (95% interval 2% to 98%, draft)</usg>
<cit type="example"><quote>Vitamin <ref type="oRef">B2</ref> is found in milk and eggs.</quote>
<bibl>corp.csv, row 19</bibl>
</cit>
</sense>
</entry>
<entry xml:id="e2" xml:lang="en" type="mainEntry"><form type="lemma"><orth>bank</orth>
</form>
<sense xml:id="e2.1" n="money &amp; &lt;loans&gt;"><usg type="frequency">54% of usages (95% interval 25% to 78%, draft)</usg>
<def>a firm that keeps money</def>
<cit type="example"><quote>The <ref type="oRef">bank</ref> refused him a loan last year.</quote>
<bibl>corp.csv, row 3</bibl>
</cit>
<cit type="example"><quote>My <ref type="oRef">bank</ref> charges a fee for every transfer.</quote>
<bibl>corp.csv, row 7</bibl>
</cit>
<cit type="example"><quote>The <ref type="oRef">banks</ref> raised their interest rates again.</quote>
<bibl>corp.csv, row 5</bibl>
</cit>
</sense>
<sense xml:id="e2.2" n="1.10"><usg type="frequency">46% of usages (95% interval 19% to 72%, draft)</usg>
<def>the side of a river</def>
<cit type="example"><quote>Willows grew along the muddy <ref type="oRef">bank</ref> of the stream.</quote>
<bibl>corp.csv, row 10</bibl>
</cit>
<cit type="example"><quote>Fishermen lined the <ref type="oRef">bank</ref> of the canal.</quote>
<bibl>corp.csv, row 13</bibl>
</cit>
<cit type="example"><quote>They sat on the <ref type="oRef">bank</ref> of the river.</quote>
<bibl>corp.csv, row 8</bibl>
</cit>
<form type="collocation"><orth>river</orth>
<note>nearby, 2, logDice 13.0</note>
</form>
</sense>
<sense xml:id="e2.3" n="unused row"><usg type="frequency">0% of usages (95% interval 0% to 22%, draft)</usg>
<def>a row of keys</def>
</sense>
</entry>
</body>
</text>
</TEI>
