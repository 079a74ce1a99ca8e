CREATE TABLE shop.customer (
  customer_no NUMBER(12) CONSTRAINT customer_pk PRIMARY KEY,
  email       VARCHAR2(200) NOT NULL,
  joined_on   DATE NOT NULL
);

CREATE TABLE shop.item (
  item_no NUMBER(12) CONSTRAINT item_pk PRIMARY KEY,
  label   VARCHAR2(100) NOT NULL,
  price   NUMBER(9,2) NOT NULL
);

CREATE TABLE shop.purchase (
  purchase_no NUMBER(12) CONSTRAINT purchase_pk PRIMARY KEY,
  customer_no NUMBER(12) NOT NULL REFERENCES shop.customer,
  item_no     NUMBER(12) NOT NULL REFERENCES shop.item,
  quantity    NUMBER(4) NOT NULL
);

CREATE TABLE shop.payment (
  receipt     VARCHAR2(40) NOT NULL,
  purchase_no NUMBER(12) NOT NULL REFERENCES shop.purchase,
  amount      NUMBER(9,2) NOT NULL
);
CREATE UNIQUE INDEX shop.payment_ux ON shop.payment (receipt);

CREATE TABLE shop.review (
  stars NUMBER(1),
  lang  VARCHAR2(10),
  body  CLOB
);

CREATE TABLE shop.tmp_import (line VARCHAR2(4000));
