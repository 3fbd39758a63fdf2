"""Files of digits as people save them: drawings, tables, arrays and archives."""
